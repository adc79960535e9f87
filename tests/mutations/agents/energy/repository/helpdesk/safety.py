class EmergencyCheck:
    def __init__(self, phrases, phone):
        self.phrases = phrases
        self.advice = f"Leave the building now, then call {phone}."

    def matches(self, message):
        return any(phrase in message.lower() for phrase in self.phrases)
