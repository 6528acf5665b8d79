package dev.sqlwarehouse.state;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.position.RunArguments;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Records what became of each node in past runs. It informs selectors and messages; no row's correctness depends on it. */
public final class RunHistory {
    public static final int RUNS_KEPT = 500;
    /** This is the kind of the entry for a failed {@code on-run-start} or {@code on-run-end}. */
    public static final String HOOK = "operation";

    private static final int LONGEST_DETAIL = 2000;
    private static final String COLUMNS =
            "run_number, goal, arguments, node_id, kind, status, cast(started_at as varchar) as started, millis, row_count, detail, fingerprint";

    /** Numbers each node's rows from the latest, successes and failures apart. */
    private static final String RANKED = "select *, row_number() over (partition by node_id, status in ("
            + Stream.of(Status.values())
                    .filter(Status::isSuccess)
                    .map(status -> literal(status.word()))
                    .collect(joining(", "))
            + ") order by run_number desc) as recency from %s where project = ?";

    /**
     * Describes one node in one run. {@code rows} is negative where none were counted. Any lines of {@code detail} after its
     * first are an error or a warning.
     */
    public record Entry(
            String nodeId,
            String kind,
            Status status,
            Instant started,
            Duration took,
            long rows,
            String detail,
            String fingerprint) {}

    /** Holds the nodes of a run, in which one goal was asked for. */
    public record Run(long number, String goal, RunArguments arguments, List<Entry> entries) {}

    private final StateSchema state;
    private final String project;
    private final Map<String, Entry> latest = new HashMap<>();
    private final Map<String, Entry> lastSucceeded = new HashMap<>();
    private final Map<String, Long> latestRuns = new HashMap<>();
    private final Map<String, Long> lastSuccessfulRuns = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private long ownNumber;
    private Run lastRun = new Run(0, "", new RunArguments(Map.of(), Set.of()), List.of());

    public RunHistory(Session session, StateSchema state, String project) {
        this.state = state;
        this.project = project;
        String query = "select " + COLUMNS + " from (" + RANKED + ") as ranked where recency = 1 order by run_number";
        for (Run row : state.read(session, StateTable.NODE_RUNS, RunHistory::runOfOneNode, query, project)) {
            Entry entry = row.entries().get(0);
            latest.put(entry.nodeId(), entry);
            latestRuns.put(entry.nodeId(), row.number());
            if (entry.status().isSuccess()) {
                lastSucceeded.put(entry.nodeId(), entry);
                lastSuccessfulRuns.put(entry.nodeId(), row.number());
            }
            if (row.number() != lastRun.number()) {
                lastRun = new Run(row.number(), row.goal(), row.arguments(), new ArrayList<>());
                runs.add(lastRun);
            }
            lastRun.entries().add(entry);
        }
    }

    private static Run runOfOneNode(ResultSet row, StatementContext context) throws SQLException {
        var entry = new Entry(
                row.getString("node_id"),
                row.getString("kind"),
                Status.of(row.getString("status")),
                LocalDateTime.parse(row.getString("started").replace(' ', 'T')).toInstant(ZoneOffset.UTC),
                Duration.ofMillis(row.getLong("millis")),
                row.getObject("row_count") == null ? -1 : row.getLong("row_count"),
                row.getString("detail"),
                row.getString("fingerprint"));
        return new Run(
                row.getLong("run_number"),
                row.getString("goal"),
                RunArguments.CODEC.decode(row.getString("arguments")),
                List.of(entry));
    }

    /** Returns the last run that tried to build each node from another definition than the one before. One that failed may have published. */
    public Map<String, Long> lastChanges(Session session) {
        String query = """
            select node_id, max(run_number) from (
                select node_id, run_number, fingerprint, lag(fingerprint) over (partition by node_id order by run_number) as earlier
                from %s where project = ? and status in (?, ?)) as builds
            where fingerprint <> earlier and split_part(fingerprint, '-', 1) <> earlier group by node_id""";
        return state
                .read(
                        session,
                        StateTable.NODE_RUNS,
                        (row, context) -> Map.entry(row.getString(1), row.getLong(2)),
                        query,
                        project,
                        Status.SUCCESS.word(),
                        Status.ERROR.word())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the run in which a node last did its work; 0 if it never has. */
    public long lastSuccessfulRun(String nodeId) {
        return lastSuccessfulRuns.getOrDefault(nodeId, 0L);
    }

    /** Returns the run that last took a node; 0 if none has. */
    public long latestRun(String nodeId) {
        return latestRuns.getOrDefault(nodeId, 0L);
    }

    /** The result has no entries before the first run. */
    public Run lastRun() {
        return lastRun;
    }

    /** Returns the last run of another goal than this one, with those of its entries that no later run has replaced. */
    public Optional<Run> lastRunBesides(String goal) {
        return runs.stream().filter(run -> !run.goal().equals(goal)).reduce((earlier, later) -> later);
    }

    /** Returns whether one node's last success came after another's, or in the same run. Runs that overlap are numbered as they end. */
    public boolean builtSince(String nodeId, String otherId) {
        return lastSuccessfulRun(nodeId) >= lastSuccessfulRun(otherId)
                && lastSuccess(otherId)
                        .flatMap(other ->
                                lastSuccess(nodeId).filter(own -> own.started().isBefore(other.started())))
                        .isEmpty();
    }

    public Optional<Entry> latest(String nodeId) {
        return Optional.ofNullable(latest.get(nodeId));
    }

    public Optional<Entry> lastSuccess(String nodeId) {
        return Optional.ofNullable(lastSucceeded.get(nodeId));
    }

    /** Returns whether the node was last built from the SQL and config that it has now. */
    public boolean isCurrent(Node node) {
        return lastSuccess(node.id())
                .filter(entry -> node.info().definition().matches(entry.fingerprint()))
                .isPresent();
    }

    /** Returns whether this run has been recorded under a multiple of the number. */
    public boolean isEvery(int runs) {
        return ownNumber > 0 && ownNumber % runs == 0;
    }

    /** An entry is left out where another run has built that node since, so that the latest entry is that of the latest build. */
    public void record(
            Session session, String goal, RunArguments arguments, List<Entry> entries, boolean othersMayHaveRun) {
        List<Run> meanwhile = !othersMayHaveRun
                ? List.of()
                : state.read(
                        session,
                        StateTable.NODE_RUNS,
                        RunHistory::runOfOneNode,
                        "select " + COLUMNS + " from %s where project = ? and run_number > ?",
                        project,
                        lastRun.number());
        Map<String, Instant> built = meanwhile.stream()
                .map(run -> run.entries().get(0))
                .filter(entry -> entry.status().isSuccess())
                .collect(toMap(Entry::nodeId, Entry::started, (one, other) -> one.isAfter(other) ? one : other));
        long number = ownNumber > 0
                ? ownNumber
                : meanwhile.stream().mapToLong(Run::number).max().orElse(lastRun.number()) + 1;
        state.append(
                session,
                StateTable.NODE_RUNS,
                entries.stream()
                        .filter(entry ->
                                !built.getOrDefault(entry.nodeId(), Instant.MIN).isAfter(entry.started()))
                        .map(entry -> row(number, goal, RunArguments.CODEC.encode(arguments), entry))
                        .toList());
        ownNumber = number;
        if (number % RUNS_KEPT == 0) {
            String table = session.dialect().name(StateTable.NODE_RUNS.in(state.name()));
            session.withHandle(handle -> handle.execute(
                    """
                    delete from %TABLE where project = ? and run_number <= ? and node_id || ' ' || cast(run_number as varchar) not in (
                      select node_id || ' ' || cast(run_number as varchar) from (%RANKED) as ranked where recency = 1)""".replace("%RANKED", RANKED.replace("%s", "%TABLE")).replace("%TABLE", table),
                    project,
                    number - RUNS_KEPT,
                    project));
        }
    }

    private List<@Nullable String> row(long number, String goal, String arguments, Entry entry) {
        return Arrays.asList(
                String.valueOf(number),
                project,
                goal,
                arguments,
                entry.nodeId(),
                entry.kind(),
                entry.status().word(),
                SqlText.timestamp(entry.started()),
                String.valueOf(entry.took().toMillis()),
                entry.rows() < 0 ? null : String.valueOf(entry.rows()),
                entry.detail()
                        .substring(0, Math.min(LONGEST_DETAIL, entry.detail().length())),
                entry.fingerprint());
    }
}
