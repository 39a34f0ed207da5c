"""Drives the stand-in for the Redis Agent Memory service with the official SDK, which checks every reply.

Usage: memory_sdk.py URL KEY. It does one step for each line of stdin, and then prints the step's name.
"""

import sys

from redis_agent_memory import AgentMemory, errors

url, key = sys.argv[1:]
sdk = AgentMemory(url, api_key=key, store_id="store-1")
OWN = {"filter_": {"owner_id": {"eq": "ana"}, "topics": {"eq": "midcall"}}, "filter_op": "all", "limit": 100}


def fails(kind, call):
    try:
        call()
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


def create():
    memory = {"id": "new", "text": "Kyōto", "owner_id": "ana", "topics": ["midcall"]}
    reply = sdk.bulk_create_long_term_memories(memories=[memory])
    assert (reply.created, reply.errors) == (["new"], None)


def use():
    record = sdk.get_long_term_memory(memory_id="new")
    assert (record.text, record.owner_id, record.topics) == ("Kyōto", "ana", ["midcall"])

    first = sdk.search_long_term_memory(request=OWN)
    last = sdk.search_long_term_memory(request={**OWN, "page_token": first.next_page_token})
    assert (len(first.items), len(last.items), last.next_page_token) == (100, 1, None)

    others = {"owner_id": {"eq": "ana"}, "topics": {"ne": "midcall"}}
    search = {"text": "Seat", "similarity_threshold": 0.75, "filter_": others, "filter_op": "all", "limit": 23}
    [found] = sdk.search_long_term_memory(request=search).items
    assert (found.text, found.namespace_ref.name) == ("Prefers window seats", "travel")

    assert sdk.bulk_delete_long_term_memories(memory_ids=["new"]).deleted == ["new"]


def the_rest():
    assert sdk.update_long_term_memory(memory_id="own-0", text="Nara").text == "Nara"
    assert [error.id for error in sdk.bulk_delete_long_term_memories(memory_ids=["new"]).errors] == ["new"]
    fails(errors.NotFoundErrorResponseContent, lambda: sdk.get_long_term_memory(memory_id="new"))
    astray = AgentMemory(url, api_key=key, store_id="other")
    fails(errors.NotFoundErrorResponseContent, lambda: astray.search_long_term_memory(request=OWN))
    unfit = [{"id": "a b", "text": "a", "owner_id": "ana"}]
    fails(errors.BadRequestErrorResponseContent, lambda: sdk.bulk_create_long_term_memories(memories=unfit))
    stranger = AgentMemory(url, api_key="wrong", store_id="store-1")
    fails(errors.AuthenticationErrorResponseContent, lambda: stranger.search_long_term_memory(request=OWN))


for line in sys.stdin:
    {"create": create, "use": use, "the rest": the_rest}[line.strip()]()
    print(line.strip(), flush=True)
