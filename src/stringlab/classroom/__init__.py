"""Grade a whole class. Start reading at `grade_class`, in class_run.py.

    records.py         the people of a class, and what each handed in and got
    download.py        list a folder or a zip
    submissions.py     who handed in which file, by choosing.py and platforms/
    workers.py         grade those files on every core; attachments.py keeps the rest
    joining.py         match them to roster.py's people, by class_list.py
    marks.py           the instructor's marks, which like a roster are read by table.py
    final_grades.py    apply those, remarks.py's from the page in marking/, and late.py's rule
    update.py          which earlier submissions --update and --remove replace
    run_inputs.py      what a run builds on: earlier results, the roster and the marks
    publishing.py      write feedback.py's pages, and class_summary.py's with similarity.py
    losses.py          keep the earlier results if a run takes anything away
    results_folder.py  put those in the place of the earlier ones
    results_json.py    the stored results, with migrations.py for earlier versions

The bundles import choosing.py and download.py where there is only the standard library. So this
file imports nothing.
"""
