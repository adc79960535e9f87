from dataclasses import dataclass


@dataclass
class Resident:
    property: str
    assisted: bool = False
    concession: bool = False


def from_contact(contact):
    tags = {tag.lower() for tag in contact["tags"]}
    return Resident(contact["property"], "assisted" in tags, "concession" in tags)
