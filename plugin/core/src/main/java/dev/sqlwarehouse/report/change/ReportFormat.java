package dev.sqlwarehouse.report.change;

/** The ways to print a plan or a diff. */
public enum ReportFormat {
    TABLE,
    MARKDOWN,
    JSON
}
