"""Store two customers' contact lists, send a call for each, and print who was named, and when.

Start `earmark serve --lists lists`, and run `python examples/contacts.py [BASE_URL]`.
"""

import os
import sys
from pathlib import Path

from openai import OpenAI

CONTACTS = {
    "north": [{"text": "Kessaryn", "id": "n-17"}, {"text": "Dravonyx Labs", "id": "n-42"}],
    "south": [{"text": "Zyntara", "id": "s-3"}, {"text": "Quorvia", "id": "s-8"}],
}
CALLS = {"north": "sample.opus", "south": "dialogue.opus"}

client = OpenAI(
    base_url=sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000/v1",
    api_key=os.environ.get("EARMARK_API_KEY") or "unused",
)
for customer, terms in CONTACTS.items():
    client.put(f"/vocabularies/{customer}", body={"terms": terms}, cast_to=object)

for customer, call in CALLS.items():
    answer = client.audio.transcriptions.create(
        file=Path(__file__).with_name(call),
        model="gpt-transcribe",
        extra_body={"vocabulary": customer},
    )
    for mention in answer.mentions:
        print(customer, mention["id"], f"{mention['start']:.1f}-{mention['end']:.1f} s")
