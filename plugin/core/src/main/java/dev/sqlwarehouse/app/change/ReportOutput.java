package dev.sqlwarehouse.app.change;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.report.change.Report;
import dev.sqlwarehouse.report.change.ReportFormat;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Says where a plan or a diff goes: the console, or the file that {@code -Doutput} names. */
public record ReportOutput(ReportFormat format, Optional<Path> file, Writer console, Secrets secrets, Log log) {
    void write(Report report) {
        String text = report.print(format, secrets);
        try {
            if (file.isEmpty()) {
                console.append(text).flush();
                return;
            }
            Files.createDirectories(file.get().toAbsolutePath().getParent());
            Files.writeString(file.get(), text);
            log.info("Wrote " + file.get());
        } catch (IOException failure) {
            throw new WarehouseException(
                    "cannot write " + file.map(Path::toString).orElse("the report") + ": " + failure, "check -Doutput");
        }
    }
}
