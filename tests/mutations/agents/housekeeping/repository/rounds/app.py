from concurrent.futures import ThreadPoolExecutor

import resolveai_sdk as resolveai
from rounds import react
from rounds.clients import complete
from rounds.notes import split
from rounds.settings import HOTEL, prompt


@resolveai.agent("housekeeping")
def handle_report(day: str, report: str) -> str:
    notes = split(report)
    with ThreadPoolExecutor(HOTEL["workers"]) as pool:
        outcomes = list(pool.map(lambda note: react.work(note, day), notes))
    done = "\n".join(f"{note.room}: {outcome}" for note, outcome in zip(notes, outcomes, strict=True))
    return complete("handover", [{"role": "system", "content": prompt("handover")}, {"role": "user", "content": done}])
