package dev.sqlwarehouse.report.change;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.report.Json;
import java.io.StringWriter;

/** Represents a plan or a diff, as a reviewer reads it. */
public interface Report {
    void write(Document document);

    void write(Json json);

    default String print(ReportFormat format, Secrets secrets) {
        if (format == ReportFormat.JSON) {
            var text = new StringWriter();
            Json.write(text, secrets, this::write);
            return text + "\n";
        }
        var document = new Document(format == ReportFormat.MARKDOWN, secrets);
        write(document);
        return document.toString();
    }
}
