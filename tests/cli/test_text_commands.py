import pytest

from stringlab import bonusEncode2


@pytest.mark.parametrize("cipher", "123")
@pytest.mark.parametrize("data", [b"", "\ufeffHé 😀\r\nx\rz\0\x1b[1m\n\n".encode(), b"no newline"])
def test_encode_then_decode_gives_the_very_bytes(run, cipher, data):
    encoded = run("encode", "--cipher", cipher, stdin=data).stdout
    assert run("decode", "--cipher", cipher, stdin=encoded).stdout == data


@pytest.mark.parametrize(("bom", "newline"), [("\ufeff", "\n"), ("", "\r\n")])
def test_cipher_2_warns_about_what_an_editor_added(run, bom, newline):
    saved = (bom + bonusEncode2("one\ntwo").replace("\n", newline)).encode()
    assert b"--normalize" in run("decode", "--cipher", 2, stdin=saved).stderr
    mended = run("decode", "--cipher", 2, "--normalize", stdin=saved)
    assert (mended.stdout, mended.stderr) == (b"one\ntwo", b"")


@pytest.mark.parametrize(
    ("data", "cause"), [(b"caf\xe9", b"0xe9 at position 4"), ("a".encode("utf-16"), b"UTF-16")]
)
def test_text_that_is_not_utf8_is_refused(run, data, cause):
    result = run("encode", "--cipher", 1, stdin=data)
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    "data",
    [
        "def é():0".encode("utf-8-sig"),
        "# coding: latin-1 é\ndef é():0".encode("latin-1"),
        "#!python\r# coding: cp1252\rdef é():0".encode("cp1252"),
    ],
)
@pytest.mark.varies
def test_source_is_decoded_as_python_decodes_it(run, data):
    assert run("functions", "-", stdin=data).stdout.decode().strip() == "é"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\n\n#\xe9", "line 3"),
        (b"#\xe9", "line 1"),
        (b"# coding: nonsense", "nonsense"),
        (b"# coding: hex", "coding line"),
        ("def f():0".encode("utf-16"), "UTF-16"),
    ],
)
@pytest.mark.varies
def test_one_bad_file_does_not_stop_the_rest(run, tmp_path, data, cause):
    (tmp_path / "bad.py").write_bytes(data)
    (tmp_path / "good.py").write_text("def f():0\ndef g():0")
    result = run("functions", "bad.py", "good.py")
    assert (result.returncode, result.stdout) == (2, "good.py: f.g\n")
    assert "bad.py" in result.stderr
    assert cause in result.stderr
