"""A small agent of one's own: `xolo run --agent evals/examples/agent.py`."""

import os
import subprocess
import sys

import anthropic

MODEL = os.environ.get("ANTHROPIC_MODEL", "claude-sonnet-5-6")
TOOL = {
    "name": "run_python",
    "description": "Runs Python in the folder that holds the books, and gives what it printed.",
    "input_schema": {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]},
}


def run_python(code: str) -> str:
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return (done.stdout + done.stderr)[:20_000]


client = anthropic.Anthropic()
messages = [{"role": "user", "content": sys.argv[-1]}]
while True:
    response = client.messages.create(model=MODEL, max_tokens=8000, tools=[TOOL], messages=messages)
    messages.append({"role": "assistant", "content": response.content})
    if response.stop_reason != "tool_use":
        break
    results = [
        {"type": "tool_result", "tool_use_id": block.id, "content": run_python(block.input["code"])}
        for block in response.content
        if block.type == "tool_use"
    ]
    messages.append({"role": "user", "content": results})

print("\n".join(block.text for block in response.content if block.type == "text"))
