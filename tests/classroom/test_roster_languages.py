"""Rosters whose titles are not English, or that have none."""

import pytest

from stringlab.classroom.records import Scheme
from stringlab.classroom.roster import Gradebook, Roster
from stringlab.core.errors import InputError

ONE = "Learner One"
ROSTERS = {
    "German": ("Name;Vorname;Matrikelnummer;Gruppe\nOne;Learner;1001;A", ONE, "1001", "A"),
    "French": ("Nom;Prénom;Adresse de courriel\nOne;Learner;a@x.edu", ONE, "a@x.edu", ""),
    "Spanish": ("Nombre,Apellido(s),Correo electrónico\nLearner,One,a@x.edu", ONE, "a@x.edu", ""),
    "Autolab": ("F26,a@x.edu,One,Learner,SCS,CS,2,Letter,15112,1,A", ONE, "a@x.edu", "A"),
    "Spanish Blackboard": (
        "Apellidos\tNombre\tNombre de usuario\tHW 4 [Puntos totales: 10 Puntuación] |88\n"
        "One\tLearner\tone\t",
        *(ONE, "one", ""),
    ),
    "Finnish Blackboard": (
        "Sukunimi\tEtunimi\tTunnus\tHW 4 [Pisteet: 10 Score] |88\nOne\tLearner\tone\t",
        *(ONE, "one", ""),
    ),
    "blind Moodle": (
        "Identifier,Status,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 7,Submitted,,10,-",
        *("", "7", ""),
    ),
    "blind German Moodle": (
        "ID,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in7,Zur Bewertung abgegeben,,10,-",
        *("", "7", ""),
    ),
}


@pytest.mark.parametrize("kind", ROSTERS)
def test_a_roster_is_read(kind):
    text, *expected = ROSTERS[kind]
    [member] = Roster(text.encode(), "list.csv").members
    assert [member.name, member.id, member.section] == expected


@pytest.mark.parametrize("kind", ["Spanish Blackboard", "Finnish Blackboard"])
def test_a_translated_blackboard_gradebook_is_filled(kind):
    text = ROSTERS[kind][0]
    roster = Roster(text.encode(), "list.xls")
    gradebook = Gradebook(roster, Scheme("Homework 4", "hw4.py", [], 10, 0, None), None)
    assert gradebook.filled({roster.members[0]: 9}) == ({gradebook.file: f"{text}9".encode()}, [])


def test_an_unknown_header_is_no_learner():
    with pytest.raises(InputError, match="line 1: this seems to be a header"):
        Roster("Nimi,Sähköposti\nLearner One,a@x.edu".encode(), "list.csv")
    for text in "Learner One,\nLearner Two,1002", "Learner One\na@x.edu", "L One,one\nL Two,two2":
        assert len(Roster(text.encode(), "list.csv").members) == 2
