llm:
  model: scripted-large
  temperature: 0.2
  max_tokens: 300

search:
  articles: 2

portal: https://it.example.com
service_url: <backend>

access:
  longest_days: 90

queues:
  hardware: Q-HARDWARE
  approval: Q-APPROVALS
  other: Q-GENERAL
