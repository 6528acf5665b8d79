package dev.sqlwarehouse.state;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.AppliedConstraints;
import dev.sqlwarehouse.state.position.BatchInFlight;
import dev.sqlwarehouse.state.position.Codec;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.state.position.ExportState;
import dev.sqlwarehouse.state.position.IncrementalState;
import dev.sqlwarehouse.state.position.MirrorState;
import dev.sqlwarehouse.state.position.RenderedSql;
import dev.sqlwarehouse.state.position.SandboxBuild;
import dev.sqlwarehouse.state.position.SandboxMark;
import dev.sqlwarehouse.state.position.SnapshotState;
import dev.sqlwarehouse.stored.Fields;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Holds the latest position of each reader, and is the one list of all that is stored as a position. A new one is written
 * by a step, so that it can commit with the rows.
 */
public final class Positions {
    private static final int MOST_OUTDATED_ROWS = 1000;
    private static final String MIRROR = "mirror of ";
    private static final String HOOKS = "hooks of ";
    private static final String CONSTRAINTS = "constraints of ";

    private final StateSchema state;
    private final Dialect dialect;
    private final Map<String, Step.SavePosition> latest = new ConcurrentHashMap<>();
    private final AtomicLong lastNumber = new AtomicLong();
    private final int storedRows;

    /** Reads and writes the position of one reader. */
    public final class Entry<T> {
        private final String reader;
        private final Codec<T> codec;

        private Entry(String reader, Codec<T> codec) {
            this.reader = reader;
            this.codec = codec;
        }

        public T get() {
            return codec.decode(contentOf(reader));
        }

        public Step save(T value) {
            return stepFor(reader, codec.encode(value));
        }

        /** Returns the step by which this run alone knows the value, until it is saved. */
        public Step defer(T value) {
            return stepFor(reader, codec.encode(value), true);
        }

        public boolean isDeferred() {
            return Optional.ofNullable(latest.get(reader))
                    .filter(Step.SavePosition::deferred)
                    .isPresent();
        }

        /** Returns no step where the position is already that, so that a run without changes writes nothing. */
        public List<Step> saveIfChanged(T value) {
            return value.equals(get()) ? List.of() : List.of(save(value));
        }
    }

    public Positions(Session session, StateSchema state) {
        this.state = state;
        this.dialect = session.dialect();
        storedRows = readFrom(session, 0);
    }

    private int readFrom(Session session, long number) {
        Relation table = StateTable.POSITIONS.in(state.name());
        List<Step.SavePosition> saved = state.read(
                session,
                StateTable.POSITIONS,
                (row, context) -> new Step.SavePosition(
                        table,
                        row.getLong("position_number"),
                        row.getString("reader"),
                        row.getString("content"),
                        false),
                "select * from %s where position_number >= " + number);
        committed(saved);
        return saved.size();
    }

    /** Reads what other runs have written. Their numbers rise for each reader, but not from one reader to the next. */
    public void catchUp(Session session) {
        state
                .read(
                        session,
                        StateTable.POSITIONS,
                        (row, context) -> Map.entry(row.getString(1), row.getLong(2)),
                        "select reader, max(position_number) from %s group by reader")
                .stream()
                .filter(stored -> Optional.ofNullable(latest.get(stored.getKey()))
                        .filter(known -> known.number() >= stored.getValue())
                        .isEmpty())
                .mapToLong(Map.Entry::getValue)
                .min()
                .ifPresent(oldest -> readFrom(session, oldest));
    }

    public Entry<DynamicState> ofDynamic(Relation table) {
        return new Entry<>(nameOf(table), DynamicState.CODEC);
    }

    public Entry<IncrementalState> ofIncremental(Relation table) {
        return new Entry<>(nameOf(table), IncrementalState.CODEC);
    }

    public Entry<Optional<BatchInFlight>> batchInFlight(Relation table) {
        return new Entry<>("batch of " + nameOf(table), BatchInFlight.CODEC);
    }

    public Entry<SnapshotState> ofSnapshot(Relation table) {
        return new Entry<>(nameOf(table), SnapshotState.CODEC);
    }

    public Entry<ExportState> exported(Relation table) {
        return new Entry<>("export of " + nameOf(table), ExportState.CODEC);
    }

    public Entry<MirrorState> ofMirror(Relation table) {
        return new Entry<>(MIRROR + nameOf(table), MirrorState.CODEC);
    }

    /** Returns the entry of every table that is or was a mirror. */
    public List<Entry<MirrorState>> ofMirrors() {
        return latest.keySet().stream()
                .filter(reader -> reader.startsWith(MIRROR))
                .sorted()
                .map(reader -> new Entry<>(reader, MirrorState.CODEC))
                .toList();
    }

    /** Names the indexes, constraints and triggers that a node's hooks made, which a rebuild leaves to the hooks. */
    public Entry<Set<Attachment>> hookAttachments(Relation table) {
        return new Entry<>(HOOKS + nameOf(table), Codec.ofSet("made", Attachment::parse, Attachment::words));
    }

    public Entry<AppliedConstraints> constraints(Relation table) {
        return new Entry<>(CONSTRAINTS + nameOf(table), AppliedConstraints.CODEC);
    }

    /** Holds the row count that a {@code row_count_drop} test last let by. */
    public Entry<Long> rowCount(String testId) {
        return new Entry<>(
                testId, new Codec<>(fields -> fields.number("rows"), rows -> new Fields().put("rows", rows)));
    }

    public Entry<Optional<Instant>> lastRewind(String snapshotId) {
        return new Entry<>(
                "rewound " + snapshotId,
                new Codec<>(
                        fields -> fields.optional("at").map(Instant::parse),
                        at -> new Fields().putIfPresent("at", at.map(DateTimeFormatter.ISO_INSTANT::format))));
    }

    /** Holds the fingerprint of the definition that a node's relation was last published from. */
    public Entry<Optional<String>> publishedDefinition(String nodeId) {
        return new Entry<>(
                "definition of " + nodeId,
                new Codec<>(
                        fields -> fields.optional("fingerprint"),
                        fingerprint -> new Fields().putIfPresent("fingerprint", fingerprint)));
    }

    Entry<RenderedSql> renderedSql(String nodeId) {
        return new Entry<>("sql of " + nodeId, RenderedSql.CODEC);
    }

    /** Holds the digests of the statements of {@code on-run-start} that last ran, for sandboxes to compare with. */
    public Entry<Set<String>> startStatements() {
        return new Entry<>("on-run-start", Codec.ofSet("ran", digest -> digest, digest -> digest));
    }

    public Entry<Optional<SandboxMark>> sandbox() {
        return new Entry<>("sandbox", SandboxMark.CODEC);
    }

    public Entry<SandboxBuild> sandboxBuild(String nodeId) {
        return new Entry<>("sandbox's " + nodeId, SandboxBuild.CODEC);
    }

    /** Creates the table, and now and then deletes the rows that later ones have replaced. */
    public void prepare(Session session) {
        String table = dialect.name(state.ensure(session, StateTable.POSITIONS));
        if (storedRows > latest.size() + MOST_OUTDATED_ROWS) {
            session.execute(
                    "delete from %1$s where position_number not in (select max(position_number) from %1$s group by reader)"
                            .formatted(table));
        }
    }

    /** Returns a number that no change feed has had as its version, since each new version takes a position. */
    public long unusedVersion() {
        return lastNumber.get() + 1;
    }

    /** Takes note of the positions among steps that have been committed. */
    public void committed(List<? extends Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.SavePosition saved) {
                latest.merge(saved.reader(), saved, (known, other) -> known.number() > other.number() ? known : other);
                lastNumber.accumulateAndGet(saved.number(), Math::max);
            }
        }
    }

    /** Returns the steps that give a table all that is remembered of another. */
    public List<Step> copy(Relation from, Relation to) {
        return Stream.of("", HOOKS, CONSTRAINTS)
                .filter(kind -> !contentOf(kind + nameOf(from)).equals(contentOf(kind + nameOf(to))))
                .map(kind -> stepFor(kind + nameOf(to), contentOf(kind + nameOf(from))))
                .toList();
    }

    /** Returns the step that gives a table the position that another has in another warehouse, whatever its kind. */
    public Step copy(Positions elsewhere, Relation from, Relation to) {
        return stepFor(nameOf(to), elsewhere.contentOf(nameOf(from)));
    }

    /** Returns the name that another reader's side table, in any state schema, has as this reader's. */
    public Relation sideTableLike(Relation reader, Relation other) {
        return new Relation(
                state.name(),
                sidePrefix(reader) + other.name().substring(sidePrefix(reader).length()));
    }

    /** Returns the name of a table in the state schema that belongs to a reader. */
    public Relation sideTable(Relation reader, String purpose) {
        return new Relation(
                state.name(), sidePrefix(reader) + Fingerprint.of(purpose).substring(0, 8));
    }

    /** Returns the name of the table in which a project's triggers log the changes of a source. */
    public Relation triggerLog(String project, Relation source) {
        return new Relation(
                state.name(),
                triggerLogPrefix(project)
                        + Fingerprint.of(StoredText.relation(source)).substring(0, 12));
    }

    /** A log is also known by its table of gaps, so that one which has been dropped by hand is still cleared up. */
    public List<Relation> triggerLogsOf(String project, Collection<Relation> tables) {
        return tables.stream()
                .filter(table -> table.name().startsWith(triggerLogPrefix(project))
                        && table.schema().equals(state.name()))
                .map(table -> table.sibling(table.name().replaceFirst("_gaps$", "")))
                .distinct()
                .sorted(Comparator.comparing(Relation::name))
                .toList();
    }

    private static String triggerLogPrefix(String project) {
        return "changes_" + Fingerprint.of(project).substring(0, 8) + "_";
    }

    public List<Relation> sideTablesOf(Relation reader, Collection<Relation> tables) {
        String prefix = sidePrefix(reader);
        return tables.stream()
                .filter(table ->
                        table.name().startsWith(prefix) && table.schema().equalsIgnoreCase(state.name()))
                .sorted(Comparator.comparing(Relation::name))
                .toList();
    }

    private String sidePrefix(Relation reader) {
        return "track_" + Fingerprint.of(nameOf(reader)).substring(0, 12) + "_";
    }

    private String nameOf(Relation reader) {
        return StoredText.relation(dialect.identity(reader));
    }

    private String contentOf(String reader) {
        return Optional.ofNullable(latest.get(reader))
                .map(Step.SavePosition::content)
                .orElse("");
    }

    private Step stepFor(String reader, String content) {
        return stepFor(reader, content, false);
    }

    private Step stepFor(String reader, String content, boolean deferred) {
        return new Step.SavePosition(
                StateTable.POSITIONS.in(state.name()), lastNumber.incrementAndGet(), reader, content, deferred);
    }
}
