"""The marking page, which `stringlab mark` serves. It runs nobody's code.

open_class.py      a results folder while it is being marked, kept up to date on the disk
marker.py          what each action of a marker saves in the remarks file
marking_view.py    the page for one learner
marking_server.py  serve it to this machine's browser, and to nobody else
merging.py         add the marks of another marker's copy

The page itself is marking.html, marking.css and marking.js in ../templates/.
"""
