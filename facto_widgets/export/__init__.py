"""Taking results away: code, workbooks and reports."""
