package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.ingest.records.DirectTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.PipeLedger;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Represents a pipe's table with its quarantine and its ledger. A load writes them in the order quarantine, table, ledger.
 * Without transactions a crash may fall between, so the load counts from the moment that its rows are in the table (or, if it
 * has none, in the quarantine), and the next run undoes or completes the rest.
 */
final class PipeTable {
    private static final String SUFFIX = "__quarantine";

    private final Session session;
    private final Dialect dialect;
    private final PipeLoader.Destination destination;
    private final String pipe;
    private final Instant runStart;
    private @Nullable Instant loadedAt;
    private final PipeLedger ledger;
    private final Relation quarantine;

    PipeTable(Session session, PipeLoader.Destination destination, PipeDefinition pipe, Instant now) {
        this.session = session;
        this.dialect = session.dialect();
        this.destination = destination;
        this.pipe = pipe.name();
        this.runStart = now.truncatedTo(ChronoUnit.MICROS);
        this.quarantine = quarantineOf(destination.table());
        this.ledger = new PipeLedger(
                session,
                destination.stateSchema(),
                destination.table(),
                destination.publisher().catalog());
    }

    /** A run that began later may have loaded first, and readers that go by {@code _loaded_at} would then miss this load. */
    private Instant loadedAt() {
        if (loadedAt == null) {
            loadedAt = ledger.lastLoadId() == 0
                    ? runStart
                    : session
                            .query("select _loaded_at from %s where _load_id = (select max(_load_id) from %1$s) limit 1"
                                    .formatted(dialect.name(destination.table())))
                            .stream()
                            .flatMap(row -> Stream.ofNullable(row.cells().get(0)))
                            .map(text ->
                                    LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC))
                            .filter(runStart::isBefore)
                            .findFirst()
                            .map(later -> later.plusMillis(1))
                            .orElse(runStart);
        }
        return loadedAt;
    }

    void measureBy(Supplier<OptionalDouble> share) {
        session.measureBy(share);
    }

    private boolean hasQuarantine() {
        return destination.publisher().catalog().existing(quarantine).isPresent();
    }

    private void publish(List<Step> steps) {
        destination.publisher().publish(Plan.withoutPreview(steps));
    }

    // Created apart, so that the run knows of the ledger even if the entries then fail.
    private void enter(Step entries) {
        publish(ledger.create());
        publish(List.of(entries));
    }

    private Relation quarantineOf(Relation target) {
        Relation identity = dialect.identity(target);
        boolean fits = (target.name() + SUFFIX).getBytes(StandardCharsets.UTF_8).length <= dialect.longestName();
        // A listing shows only the connection's own catalog.
        return fits && identity.catalog().isEmpty()
                ? target.sibling(target.name() + SUFFIX)
                : new Relation(
                        destination.stateSchema(),
                        "quarantine_"
                                + Fingerprint.of(StoredText.relation(identity)).substring(0, 8));
    }

    Relation quarantine() {
        return quarantine;
    }

    PipeLedger ledger() {
        return ledger;
    }

    void failIfCancelled() {
        session.failIfCancelled();
    }

    void verifyLock() {
        destination.publisher().verifyLock();
    }

    void debug(String message) {
        destination.log().debug(message);
    }

    /** Returns the origins, each with a version, that have rows in the quarantine and none in the table. */
    Set<List<String>> onlyQuarantined() {
        return !hasQuarantine()
                ? Set.of()
                : session
                        .hashingJoins(() -> session.query(
                                """
            select distinct _origin, _origin_version from %s as q
            where not exists (select 1 from %s as t where t._origin = q._origin and t._origin_version = q._origin_version)""".formatted(dialect.name(quarantine), dialect.name(destination.table()))))
                        .stream()
                        .map(row -> List.of(row.text(0), row.text(1)))
                        .collect(toSet());
    }

    void startOver() {
        ledger.reset(
                        hasQuarantine()
                                ? session.query("select max(_load_id) from " + dialect.name(quarantine))
                                        .get(0)
                                        .count(0)
                                : 0)
                .ifPresent(this::enter);
    }

    /** Enters the loads that the ledger lacks: after a crash, a lost state schema, or a run under another schema. */
    void catchUp() {
        String origins =
                "select _load_id, _pipe, _origin, _origin_version, max(_position) + 1, %s from %s where _load_id > %s group by 1, 2, 3, 4";
        List<Row> unentered =
                new ArrayList<>(session.query(origins.formatted("0", rowsSinceTheLedger(), ledger.lastLoadId())));
        long lastLanded =
                unentered.stream().mapToLong(row -> row.count(0)).max().orElse(0);
        if (hasQuarantine()) {
            for (Row row : session.query(
                    origins.formatted("max(_rows_landed)", dialect.name(quarantine), ledger.lastLoadId()))) {
                if (row.count(0) <= lastLanded || row.count(5) == 0) {
                    unentered.add(row);
                } else {
                    publish(List.of(new Step.Write(
                            "delete from " + dialect.name(quarantine) + " where _load_id = " + row.count(0))));
                }
            }
        }
        if (!unentered.isEmpty()) {
            unentered.sort(Comparator.<Row>comparingLong(row -> row.count(0)).thenComparingLong(row -> row.count(4)));
            // An earlier version that still has rows was not replaced, but made way for a new file of its name.
            Map<String, String> latest =
                    unentered.stream().collect(toMap(row -> row.text(2), row -> row.text(3), (first, last) -> last));
            enter(ledger.append(
                    unentered.stream()
                            .map(row -> new PipeLedger.Entry(
                                    row.text(1),
                                    row.text(2),
                                    row.text(3),
                                    "",
                                    row.count(4),
                                    row.text(3).equals(latest.get(row.text(2)))
                                            ? PipeLedger.Status.KEPT
                                            : PipeLedger.Status.PURGED))
                            .toList(),
                    unentered.get(unentered.size() - 1).count(0)));
        }
    }

    /** A load whose entries were lost may have had its rows deleted since, and an Iceberg table still has them in a snapshot. */
    private String rowsSinceTheLedger() {
        Relation table = destination.table();
        Map<Relation, IcebergLog> logs = session.catalog()
                .iceberg()
                .filter(metadata -> destination
                        .publisher()
                        .catalog()
                        .existing(ledger.table())
                        .isPresent())
                .map(metadata -> metadata.logsOf(List.of(table, ledger.table())))
                .orElse(Map.of());
        IcebergLog own = logs.get(table);
        Optional<Instant> entered = Optional.ofNullable(logs.get(ledger.table()))
                .flatMap(IcebergLog::lastWrite)
                .map(IcebergLog.Snapshot::committed);
        if (own == null || entered.isEmpty()) {
            return dialect.name(table);
        }
        Stream<String> earlier = own.snapshots().values().stream()
                .filter(snapshot -> snapshot.addedRows() > 0
                        && snapshot.committed().isAfter(entered.get())
                        && !snapshot.equals(own.head()))
                .min(Comparator.comparing(IcebergLog.Snapshot::committed))
                .map(snapshot -> dialect.atSnapshot(table, snapshot.id()))
                .stream();
        return Stream.concat(Stream.of(dialect.name(table)), earlier)
                .map(rows -> "select _load_id, _pipe, _origin, _origin_version, _position from " + rows)
                .collect(joining(" union all ", "(", ") as t"));
    }

    /** Enters what no row shows. Losing these entries costs only the work of finding them out again. */
    void note(List<PipeLedger.Entry> entries) {
        if (!entries.isEmpty()) {
            enter(ledger.append(entries, ledger.lastLoadId()));
        }
    }

    /** Holds queries for the rows of one load, which lack the columns that are the same in all of them. */
    record Rows(List<Column> columns, String good, long goodCount, String bad, long badCount) {}

    /** Commits one load. The rows of the {@code replaced} versions go in the same write. */
    void commit(Rows rows, List<PipeLedger.Entry> replaced, List<PipeLedger.Entry> entries) {
        long loadId = ledger.lastLoadId() + (rows.goodCount() + rows.badCount() > 0 ? 1 : 0);
        String shared = "%s as _load_id, %s as _loaded_at, %s as _pipe"
                .formatted(
                        dialect.cast(String.valueOf(loadId), SqlType.BIGINT),
                        dialect.cast(literal(loadedAt()), SqlType.TIMESTAMP),
                        dialect.cast(literal(pipe), SqlType.TEXT));
        List<Step> steps = new ArrayList<>(Step.writes(landing(
                rows,
                "(select g.*, " + shared + " from (" + rows.good() + ") as g)",
                ledger.withFormerNames(replaced))));
        if (rows.badCount() > 0) {
            createQuarantine();
            String bad = "(select b.*, " + shared + ", " + rows.goodCount() + " as _rows_landed from (" + rows.bad()
                    + ") as b)";
            // Whichever write makes the load count goes last.
            steps.add(
                    rows.goodCount() > 0 ? 0 : steps.size(),
                    new Step.Write(dialect.insert(quarantine, PipeColumns.QUARANTINED, bad)));
        }
        publish(ledger.create());
        steps.add(ledger.append(entries, loadId));
        publish(steps);
    }

    /** Returns whether rows can go straight into the table, as an insert would put them there. */
    boolean takesDirectLoads() {
        return session.writer()
                .bulkLoader()
                .filter(loader -> loader.actsAsInsertInto(destination.table()))
                .isPresent();
    }

    /** Commits one file as a load of its own. {@code work} writes its rows and returns its entry; if it fails, nothing has landed. */
    void commitDirectly(
            String origin,
            String version,
            Optional<PipeLedger.Entry> replaced,
            Function<DirectTarget, PipeLedger.Entry> work) {
        long loadId = ledger.lastLoadId() + 1;
        Relation table = destination.table();
        var target = new DirectTarget(
                session.writer().bulkLoader().orElseThrow(),
                table,
                PipeColumns.POSITION,
                List.of(
                        new BulkLoader.Constant(PipeColumns.LOAD_ID, String.valueOf(loadId)),
                        new BulkLoader.Constant(PipeColumns.LOADED_AT, SqlText.timestamp(loadedAt())),
                        new BulkLoader.Constant(PipeColumns.ORIGIN, origin),
                        new BulkLoader.Constant(PipeColumns.PIPE, pipe),
                        new BulkLoader.Constant(PipeColumns.VERSION, version)));
        publish(ledger.create());
        session.atomically(() -> {
            ledger.withFormerNames(replaced.stream().toList())
                    .forEach(old -> session.execute("delete from %s where _origin = %s and _origin_version = %s"
                            .formatted(dialect.name(table), literal(old.origin()), literal(old.version()))));
            return destination
                    .publisher()
                    .apply(Plan.withoutPreview(List.of(ledger.append(List.of(work.apply(target)), loadId))));
        });
    }

    /** Now and then deletes the entries that later ones have replaced. */
    void compactLedger() {
        ledger.compaction().ifPresent(step -> publish(List.of(step)));
    }

    private List<String> landing(Rows rows, String source, List<PipeLedger.Entry> replaced) {
        Relation target = destination.table();
        List<Column> columns = PipeColumns.join(rows.columns(), PipeColumns.LANDED);
        if (replaced.isEmpty()) {
            return rows.goodCount() == 0 ? List.of() : List.of(dialect.insert(target, columns, source));
        }
        String versions = replaced.stream()
                .map(entry -> "(" + literal(entry.origin()) + ", " + literal(entry.version()) + ")")
                .collect(joining(", ", "(select * from (values ", ") as v(_origin, _origin_version))"));
        return dialect.replaceKeys(
                target,
                new RowKey(List.of(PipeColumns.ORIGIN, PipeColumns.VERSION), Set.of()),
                versions,
                columns,
                source);
    }

    private void createQuarantine() {
        if (!hasQuarantine()) {
            publish(List.of(new Step.CreateTable(quarantine, PipeColumns.QUARANTINED)));
        }
    }
}
