import json

import stemlet

from binline.settings import CONFIG, ROOT

ENTRIES = json.loads((ROOT / "data" / "guide.json").read_text())


def search(resident, query):
    wanted = stemlet.stems(query)
    scored = [(len(wanted & stemlet.stems(entry["keywords"])), entry) for entry in ENTRIES]
    best = sorted(scored, key=lambda pair: -pair[0])[: CONFIG["guide"]["results"]]
    return [{"page": entry["page"], "advice": entry["advice"]} for score, entry in best if score]
