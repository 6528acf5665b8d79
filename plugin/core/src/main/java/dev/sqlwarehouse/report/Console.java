package dev.sqlwarehouse.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.queue.Progress;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Prints a line for each node as it finishes, and a summary. */
public final class Console implements Progress {
    private static final int WIDEST_NAME = 64;

    private static final Duration SLOW = Duration.ofSeconds(15);

    private final Map<String, Long> periodsTold = new HashMap<>();
    private final Log log;
    private final int nameWidth;
    private final boolean dryRun;

    /** In a dry run, nodes are checked and not built. */
    public Console(Log log, Collection<Node> nodes, boolean dryRun) {
        this.dryRun = dryRun;
        this.log = log;
        this.nameWidth = Math.min(
                WIDEST_NAME,
                nodes.stream().mapToInt(node -> node.name().length()).max().orElse(1));
    }

    @Override
    public void finished(NodeResult result, int finished, int total) {
        Outcome outcome = result.outcome();
        String status = switch (outcome.status()) {
            case SUCCESS -> "OK";
            case SKIPPED -> "SKIP";
            default -> outcome.status().name();
        };
        String line = String.join(
                " ",
                right(
                        "[" + finished + "/" + total + "]",
                        3 + 2 * String.valueOf(total).length()),
                left(status, 5),
                left(result.node().name(), nameWidth),
                left(result.node().kind().word(), 11),
                right(outcome.rows().isPresent() ? Spelling.count(outcome.rows().getAsLong(), "row") : "", 14),
                right(outcome.status() == Status.SKIPPED ? "" : seconds(result.took()), 8),
                " " + outcome.detail() + (result.took().compareTo(SLOW) < 0 ? "" : phases(result)));
        boolean warns = outcome.status() == Status.WARN;
        log.write(
                outcome.status().isFailure() ? Log.Level.ERROR : warns ? Log.Level.WARN : Log.Level.INFO,
                line.stripTrailing());
        if (!outcome.status().isFailure() && !outcome.message().isEmpty()) {
            log.warn(explanation(outcome));
        }
    }

    @Override
    public void stillRunning(Node node, Duration elapsed, Phase phase, OptionalInt percent) {
        long periods = elapsed.dividedBy(SLOW);
        if (periods > periodsTold.getOrDefault(node.id(), 0L)) {
            periodsTold.put(node.id(), periods);
            log.info("  ... " + node.name() + " is still running after " + elapsed.toSeconds() + "s: " + phase
                    + (percent.isPresent() ? ", " + percent.getAsInt() + "%" : ""));
        }
    }

    /** Returns the phases that took at least a twentieth of a node's time. */
    private static String phases(NodeResult result) {
        return result.phases().entrySet().stream()
                .filter(phase -> phase.getValue().multipliedBy(20).compareTo(result.took()) >= 0)
                .map(phase -> phase.getKey() + " " + seconds(phase.getValue()))
                .collect(joining(", ", result.outcome().detail().isEmpty() ? "(" : " (", ")"));
    }

    /** Explains each failure, where it is seen last, and returns the run in one line. */
    public String summarize(List<NodeResult> results, Duration took) {
        results.stream()
                .filter(result -> result.status().isFailure())
                .forEach(result -> log.error("\n" + explanation(result.outcome())));
        Map<Status, Long> counts = results.stream()
                .collect(groupingBy(NodeResult::status, () -> new EnumMap<>(Status.class), Collectors.counting()));
        String tally = counts.entrySet().stream()
                .map(count -> phrase(count.getKey(), count.getValue()))
                .collect(joining(", "));
        return "Finished in " + seconds(took) + ": " + tally;
    }

    private String phrase(Status status, long count) {
        return switch (status) {
            case SUCCESS -> count + (dryRun ? " checked" : " built");
            case PASS -> Spelling.count(count, "test") + " passed";
            case WARN -> dryRun ? count + " not checked" : Spelling.count(count, "test") + " warned";
            case FAIL -> Spelling.count(count, "test") + " failed";
            case ERROR -> Spelling.count(count, "error");
            case SKIPPED -> count + " skipped";
        };
    }

    public static String explanation(Outcome outcome) {
        return outcome.message()
                + outcome.sample()
                        .map(sample -> "\n"
                                + RowFormat.TABLE
                                        .print(sample.columns(), sample.rows())
                                        .indent(2)
                                        .stripTrailing())
                        .orElse("");
    }

    private static String seconds(Duration took) {
        return BigDecimal.valueOf(took.toMillis() / 10, 2) + "s";
    }

    private static String left(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }

    private static String right(String text, int width) {
        return " ".repeat(Math.max(0, width - text.length())) + text;
    }
}
