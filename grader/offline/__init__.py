"""The student's pages with no server: a static site or a SCORM package, marked in the browser by Pyodide."""
