package dev.sqlwarehouse.state;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.analysis.refresh.RefreshDecision;
import dev.sqlwarehouse.api.Phase;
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
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Records what became of each node in past runs. It informs selectors and messages; no row's correctness depends on it. */
public final class RunHistory {
    public static final int RUNS_KEPT = 500;
    /** This is the detail of a node that failed after it had published. */
    public static final String PUBLISHED = "published";

    /** This is the kind of the entry for {@code on-run-start} or {@code on-run-end}. */
    public static final String HOOK = "operation";

    private static final int LONGEST_DETAIL = 2000;
    /** The first releases made the table without {@code phases}, so the columns are not named. */
    private static final String COLUMNS = "runs.*, cast(started_at as varchar) as started";

    /** Numbers each node's rows from the latest, with its successes, its failures and its skips apart. */
    private static final String RANKED = "select *, row_number() over (partition by node_id, status = "
            + literal(Status.SKIPPED.word()) + ", status in (" + wordsOf(Status::isSuccess)
            + ") order by run_number desc) as recency from %s where project = ?";

    /** In a unit test's fingerprint, this leads that of its model. */
    private static final String AGAINST = " ";

    /**
     * Describes one node in one run. {@code rows} is negative where none were counted. Any lines of {@code detail} after its
     * first are an error or a warning. {@code tested} is the fingerprint of a unit test's model, and empty for other nodes.
     */
    public record Entry(
            String nodeId,
            String kind,
            Status status,
            Instant started,
            Duration took,
            long rows,
            String detail,
            String fingerprint,
            String tested,
            Map<Phase, Duration> phases) {}

    /** Holds the last runs in which a node published another definition than before, and in which it published other rows; 0 for never. */
    public record Publications(long changed, long wrote) {
        public static final Publications NONE = new Publications(0, 0);
    }

    /** Holds the nodes of a run, in which one goal was asked for. */
    public record Run(long number, String goal, RunArguments arguments, List<Entry> entries) {}

    /** Holds a result other than a skip, with its run. */
    public record Attempt(long run, String goal, Entry entry) {}

    private final StateSchema state;
    private final String project;
    private final Map<String, Entry> latest = new HashMap<>();
    private final Map<String, Entry> lastSucceeded = new HashMap<>();
    private final Map<String, Attempt> lastAttempts = new HashMap<>();
    private final Map<String, Long> latestRuns = new HashMap<>();
    private final Map<String, Long> lastSuccessfulRuns = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private long ownNumber;
    private boolean keepsPhases;
    private Run lastRun = new Run(0, "", new RunArguments(Map.of(), Set.of()), List.of());

    public RunHistory(Session session, StateSchema state, String project) {
        this.state = state;
        this.project = project;
        String query = "select " + COLUMNS + " from (" + RANKED + ") as runs where recency = 1 order by run_number";
        keepsPhases = !state.has(StateTable.NODE_RUNS);
        for (Run row : state.read(session, StateTable.NODE_RUNS, this::runOfOneNode, query, project)) {
            Entry entry = row.entries().get(0);
            latest.put(entry.nodeId(), entry);
            latestRuns.put(entry.nodeId(), row.number());
            if (entry.status() != Status.SKIPPED) {
                lastAttempts.put(entry.nodeId(), new Attempt(row.number(), row.goal(), entry));
            }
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

    private Run runOfOneNode(ResultSet row, StatementContext context) throws SQLException {
        keepsPhases = row.getMetaData()
                .getColumnLabel(StateTable.NODE_RUNS.columns().size())
                .equals("phases");
        var entry = new Entry(
                row.getString("node_id"),
                row.getString("kind"),
                Status.of(row.getString("status")),
                LocalDateTime.parse(row.getString("started").replace(' ', 'T')).toInstant(ZoneOffset.UTC),
                Duration.ofMillis(row.getLong("millis")),
                row.getObject("row_count") == null ? -1 : row.getLong("row_count"),
                row.getString("detail"),
                StringUtils.substringBefore(row.getString("fingerprint"), AGAINST),
                StringUtils.substringAfter(row.getString("fingerprint"), AGAINST),
                phasesIn(keepsPhases ? row.getString("phases") : null));
        return new Run(
                row.getLong("run_number"),
                row.getString("goal"),
                RunArguments.CODEC.decode(row.getString("arguments")),
                List.of(entry));
    }

    private static Map<Phase, Duration> phasesIn(@Nullable String written) {
        Map<Phase, Duration> phases = new EnumMap<>(Phase.class);
        for (String pair : StringUtils.split(Objects.toString(written, ""))) {
            Stream.of(Phase.values())
                    .filter(phase -> pair.startsWith(wordFor(phase) + "="))
                    .forEach(phase -> phases.put(
                            phase, Duration.ofMillis(Long.parseLong(pair.substring(pair.indexOf('=') + 1)))));
        }
        return phases;
    }

    private static String wordsOf(Predicate<Status> wanted) {
        return Stream.of(Status.values())
                .filter(wanted)
                .map(status -> literal(status.word()))
                .collect(joining(", "));
    }

    private static String wordFor(Phase phase) {
        return switch (phase) {
            case WAIT -> "wait";
            case RENDER -> "render";
            case HOOKS -> "hooks";
            case QUERY -> "query";
            case LOAD -> "load";
            case TESTS -> "tests";
            case PUBLISH -> "publish";
            case EXPORT -> "export";
        };
    }

    /** Only builds that published count. A seed or a view has other rows only with another definition, and the kinds that write changes only where they wrote one. */
    public Map<String, Publications> publications(Session session) {
        String query = """
      select node_id, max(case when changed then run_number end),
        max(case when changed or earlier is null or kind in ('table', 'scripted')
          or (kind = 'dynamic' and detail not like ?) or (kind in ('incremental', 'snapshot', 'pipe') and coalesce(row_count, 1) <> 0)
          or (kind = 'incremental' and split_part(detail, ';', 1) not in ('merge', 'append', 'delete+insert'))
          or (kind = 'pipe' and split_part(detail, ';', 1) not in ('nothing new', 'unchanged')) then run_number end)
      from (select *, fingerprint <> earlier and split_part(fingerprint, '-', 1) <> earlier as changed from (
        select node_id, run_number, kind, row_count, detail, fingerprint,
          lag(fingerprint) over (partition by node_id order by run_number) as earlier
        from %s where project = ? and (status = ? or (status = ? and '; ' || detail like ?))) as builds) as compared
      group by node_id""";
        return state
                .read(
                        session,
                        StateTable.NODE_RUNS,
                        (row, context) -> Map.entry(row.getString(1), new Publications(row.getLong(2), row.getLong(3))),
                        query,
                        RefreshDecision.UNCHANGED + "%",
                        project,
                        Status.SUCCESS.word(),
                        Status.ERROR.word(),
                        "%; " + PUBLISHED + "%")
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the runs in which each of these nodes ended with a wanted status. */
    public Map<String, List<Long>> runsOf(Session session, Collection<String> nodeIds, Predicate<Status> wanted) {
        return nodeIds.isEmpty()
                ? Map.of()
                : state
                        .read(
                                session,
                                StateTable.NODE_RUNS,
                                (row, context) -> Map.entry(row.getString(1), row.getLong(2)),
                                "select node_id, run_number from %s where project = ? and status in (" + wordsOf(wanted)
                                        + ") and node_id in ("
                                        + String.join(", ", Collections.nCopies(nodeIds.size(), "?")) + ")",
                                Stream.concat(Stream.of(project), nodeIds.stream())
                                        .toArray())
                        .stream()
                        .collect(groupingBy(
                                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** Returns the flags of a run that still has some node's latest success or failure. */
    public Map<String, String> flagsOf(long run) {
        return runs.stream()
                .filter(one -> one.number() == run)
                .findFirst()
                .map(one -> one.arguments().flags())
                .orElse(Map.of());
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

    public Optional<Attempt> lastAttempt(String nodeId) {
        return Optional.ofNullable(lastAttempts.get(nodeId));
    }

    /** Returns the last run before an instant that still has some node's latest result; 0 if there is none. */
    public long lastRunBefore(Instant instant) {
        return runs.stream()
                .filter(run -> run.entries().get(0).started().isBefore(instant))
                .mapToLong(Run::number)
                .max()
                .orElse(0);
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
                        this::runOfOneNode,
                        "select " + COLUMNS + " from %s as runs where project = ? and run_number > ?",
                        project,
                        lastRun.number());
        Map<String, Instant> built = meanwhile.stream()
                .map(run -> run.entries().get(0))
                .filter(entry -> entry.status().isSuccess())
                .collect(toMap(Entry::nodeId, Entry::started, (one, other) -> one.isAfter(other) ? one : other));
        long number = ownNumber > 0
                ? ownNumber
                : meanwhile.stream().mapToLong(Run::number).max().orElse(lastRun.number()) + 1;
        if (!keepsPhases) {
            session.execute("alter table " + session.dialect().name(StateTable.NODE_RUNS.in(state.name()))
                    + " add column if not exists phases varchar");
            keepsPhases = true;
        }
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
                entry.fingerprint() + (entry.tested().isEmpty() ? "" : AGAINST + entry.tested()),
                new TreeMap<>(entry.phases())
                        .entrySet().stream()
                                .filter(phase -> phase.getValue().toMillis() > 0)
                                .map(phase -> wordFor(phase.getKey()) + "="
                                        + phase.getValue().toMillis())
                                .collect(joining(" ")));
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
}
