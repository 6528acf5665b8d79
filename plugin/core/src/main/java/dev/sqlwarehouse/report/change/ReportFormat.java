package dev.sqlwarehouse.report.change;

/** Lists the ways to print a plan or a diff. */
public enum ReportFormat {
    TABLE,
    MARKDOWN,
    JSON
}
