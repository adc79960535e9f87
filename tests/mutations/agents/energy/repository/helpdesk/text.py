import numerals


def clean(message):
    return numerals.ungroup(" ".join(message.split()))


def render(answer, notices):
    notice = notices.get(answer.topic)
    return f"{answer.text}\n\n{notice}" if notice else answer.text
