school: Greenlight Driving
diary_url: <backend>
timezone: Europe/London

model: scripted-large
temperature: 0.4
history_messages: 20

notice_hours: 48
late_fee_percent: 50
