package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects what one run of a pipe has to tell. */
final class PipeReport {
    private static final int MOST_WARNINGS = 10;

    private final PipeTable table;
    private final List<String> details = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();
    private final Map<String, Long> files = new LinkedHashMap<>();
    private long rows;
    private long quarantined;

    PipeReport(PipeTable table) {
        this.table = table;
    }

    void committed(long landed, long rejected) {
        rows += landed;
        quarantined += rejected;
    }

    void detail(String text) {
        details.add(text);
    }

    /** Counts a file under these words for what became of it. */
    void countFile(String outcome) {
        files.merge(outcome, 1L, Long::sum);
    }

    void detailFiles() {
        files.forEach((outcome, number) -> detail(count(number, "file") + " " + outcome));
    }

    void warn(String text) {
        warnings.add(text);
    }

    void fail(List<Problem> found) {
        problems.addAll(found);
    }

    PipeLoader.Loaded finish() {
        List<String> told = new ArrayList<>(warnings.subList(0, Math.min(warnings.size(), MOST_WARNINGS)));
        if (warnings.size() > MOST_WARNINGS) {
            told.add("... and " + (warnings.size() - MOST_WARNINGS) + " more");
        }
        if (quarantined > 0) {
            told.add(0, "quarantined " + count(quarantined, "bad record") + " in " + table.quarantine());
        }
        if (problems.isEmpty()) {
            return new PipeLoader.Loaded(rows, details.isEmpty() ? "nothing new" : String.join(", ", details), told);
        }
        if (rows > 0) {
            told.add(0, "apart from that, " + count(rows, "row") + " landed");
        }
        told.forEach(text -> problems.add(new Problem(Location.NONE, text, "")));
        throw new WarehouseException(problems);
    }
}
