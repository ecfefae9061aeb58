"""A reply comes from beside the learner's code, so only a sound one may get through."""

import pytest

from stringlab.running.backend import read_reply
from stringlab.running.outcome import CallError, Event
from stringlab.running.protocol import RunReply, TraceReply, encode_reply


def test_a_reply_arrives_as_it_was_sent():
    error = CallError("stuck", line=3, stack=(3, 9), unchanged=(("i", "0"),))
    run = RunReply(["é", (1, {2: {3.5}}), None, error], steps=512)
    assert read_reply(encode_reply(run), RunReply) == run
    trace = TraceReply([1], [Event("line", 0, 2, "f", {"x": "1"}, None, "a\n", ("3",))], "a\n")
    assert read_reply(encode_reply(trace), TraceReply) == trace


@pytest.mark.parametrize(
    "line",
    [
        "",
        "[[], 0]",
        '{"RunReply": [[], "0"]}',
        '{"RunReply": [{"tuple": []}, 0]}',
        '{"RunReply": [[]]}',
        '{"RunReply": [[{"CallError": ["no such kind"]}], 0]}',
        '{"RunReply": [[{"CallError": ["stuck", "", "", "3"]}], 0]}',
        '{"RunReply": [[{"tuple": 1}], 0]}',
        '{"LoadReply": [[], []]}',
        "[" * 100_000,
    ],
    ids=lambda line: line[:60],
)
def test_anything_else_is_no_reply(line):
    assert read_reply(line, RunReply) is None
