import keyterms
import yaml

import resolveai_sdk as resolveai
from itdesk.settings import ROOT, SETTINGS


def load_articles():
    for path in sorted((ROOT / "articles").glob("*.md")):
        _, front, text = path.read_text().split("---\n", 2)
        yield yaml.safe_load(front) | {"text": text.strip()}


@resolveai.tool(effect="read")
def search_articles(query: str, region: str) -> list[dict]:
    terms = keyterms.extract(query)
    scored = []
    for article in load_articles():
        score = len(terms & keyterms.extract(f"{article['title']} {article['text']}"))
        if score and article["region"] in {region, "all"}:
            scored.append((score, article))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [article for _, article in scored[: SETTINGS["search"]["articles"]]]
