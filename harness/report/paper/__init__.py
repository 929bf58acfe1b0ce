"""The paper's tables from our records, and its figures and claims beside ours."""
