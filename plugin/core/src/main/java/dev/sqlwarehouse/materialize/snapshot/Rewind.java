package dev.sqlwarehouse.materialize.snapshot;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes a snapshot back to an instant: versions that were recorded later go, and those that were closed later are open again. */
public final class Rewind {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd_HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int LONGEST_NAME = 24;
    private static final int SAMPLES = 10;

    /** {@code sample} has some of the versions that go or open again, each after what becomes of it. */
    public record Effect(long removed, long reopened, long unchanged, List<Column> columns, List<Row> sample) {
        public boolean isNone() {
            return removed + reopened == 0;
        }
    }

    private final BuildTarget target;
    private final SnapshotConfig config;
    private final RunOptions options;
    private final Dialect dialect;
    private final VersionColumns versions;
    private final List<Column> columns;
    private final Column validFrom;
    private final Column validTo;
    private final Journal journal;
    private final Instant to;
    private final String id;
    private final String rows;
    private final String goes;
    private final String opens;

    public Rewind(
            BuildTarget target,
            Snapshot snapshot,
            RunOptions options,
            Positions positions,
            Catalog catalog,
            Instant to) {
        if (!target.holdsTable()) {
            throw new WarehouseException(
                    target.relation() + " is not built yet, so it has no history to take back", "");
        }
        this.target = target;
        this.config = snapshot.config();
        this.options = options;
        this.dialect = target.dialect();
        this.versions =
                new VersionColumns(dialect, config, options, SnapshotClock.of(target, config, positions, options));
        this.journal = new Journal(target, config, positions, catalog);
        this.to = to;
        this.columns = target.storedColumns();
        this.validFrom = stored(config.meta().validFrom());
        this.validTo = stored(config.meta().validTo());
        this.id = "coalesce("
                + dialect.cast("t." + dialect.name(stored(config.meta().scdId())), SqlType.TEXT) + ", '')";
        this.rows = target.sql() + " as t left join " + journal.latest() + " as j on j.__id = " + id;
        // A version without an entry is from the first run, or else its date is all that tells when it was recorded.
        Optional<Instant> started = config.updatedAt().flatMap(column -> journal.started());
        Instant lastOfFirstRun = started.map(first -> first.plus(Duration.ofDays(1)))
                .filter(to::isBefore)
                .orElse(to);
        String openedLater = started.filter(to::isBefore).isPresent() ? "true" : isAfter(validFrom, lastOfFirstRun);
        this.goes = "coalesce(j.__opened > " + literal(to) + ", " + openedLater + ", false)";
        this.opens = "(not " + goes + " and not " + versions.isOpen("t") + " and coalesce(j.__closed > " + literal(to)
                + ", " + isAfter(validTo, to) + "))";
    }

    private String isAfter(Column time, Instant instant) {
        return versions.local("t." + dialect.name(time), time.type()) + " > "
                + literal(versions.onTheTablesClock(instant));
    }

    /** Returns whether some versions may have been recorded after the instant without a record of that, as by dbt or an earlier release. */
    public boolean goesByDates() {
        return config.updatedAt().isPresent() && journal.started().isEmpty();
    }

    private Column stored(String name) {
        return Column.find(columns, name)
                .orElseThrow(() -> new WarehouseException(
                        target.relation() + " has no column '" + name + "'",
                        "run mvn warehouse:snapshot first, if it is yet to be renamed"));
    }

    /** Refuses an instant at which a key had two versions. */
    public Effect effect() {
        StagingArea staging = target.staging();
        List<Column> key = config.key().columns().stream().map(this::stored).toList();
        KeyChecks.duplicates(
                        staging,
                        "(select t.* from %s where not %s and (%s or %s))"
                                .formatted(rows, goes, opens, versions.isOpen("t")),
                        key)
                .ifPresent(found -> {
                    throw new WarehouseException(
                            "versions of " + target.relation() + " overlap at that instant, which would leave open "
                                    + found + "; nothing was written",
                            "pick another instant, or mend the rows that mvn warehouse:audit names");
                });
        Row counts = staging.query(
                        "select count(case when %s then 1 end), count(case when %s then 1 end), count(*) from %s"
                                .formatted(goes, opens, rows))
                .get(0);
        List<Column> shown = Stream.of(
                        key,
                        List.of(validFrom, validTo),
                        columns.stream()
                                .filter(column ->
                                        config.meta().all().stream().noneMatch(column.name()::equalsIgnoreCase))
                                .toList())
                .flatMap(List::stream)
                .distinct()
                .toList();
        List<Row> sample = staging.query(
                "select case when %1$s then 'goes' else 'opens again' end, %3$s from %4$s where %1$s or %2$s order by %5$s, %6$s limit %7$s"
                        .formatted(
                                goes,
                                opens,
                                dialect.names("t.", shown),
                                rows,
                                dialect.names("t.", key),
                                "t." + dialect.name(validFrom),
                                SAMPLES));
        return new Effect(
                counts.count(0),
                counts.count(1),
                counts.count(2) - counts.count(0) - counts.count(1),
                Stream.concat(Stream.of(new Column("version", SqlType.TEXT)), shown.stream())
                        .toList(),
                sample);
    }

    /** Returns where the rows that it removes or alters are kept as they were. */
    public Relation backup(String stateSchema) {
        String name = target.relation().lowerCase().name().replaceAll("[^a-z0-9]", "_");
        return new Relation(
                stateSchema,
                "rewound_" + name.substring(0, Math.min(name.length(), LONGEST_NAME)) + "_"
                        + Fingerprint.of(StoredText.relation(target.relation())).substring(0, 4) + "_"
                        + STAMP.format(options.now()));
    }

    /** The copy comes first, and one statement changes all rows, so that an engine without transactions loses nothing either. */
    public List<Step> steps(Relation backup) {
        String affected =
                "(select distinct %1$s as __id, j.__opened, j.__closed from %2$s as t left join %3$s as j on j.__id = %1$s)"
                        .formatted(id, dialect.name(backup), journal.latest());
        List<Step> steps = new ArrayList<>(Step.writes(List.of(
                dialect.createTable(
                        backup, "select t.* from %s where %s or %s".formatted(rows, goes, opens), TableOptions.NONE),
                "merge into %s as t using %s as j on j.__id = %s when matched and %s then delete when matched and %s then update set %s = %s"
                        .formatted(
                                target.sql(),
                                affected,
                                id,
                                goes,
                                opens,
                                dialect.name(validTo),
                                versions.asStored(versions.openEnd(), validTo)))));
        steps.addAll(journal.forgetAfter(to));
        return steps;
    }
}
