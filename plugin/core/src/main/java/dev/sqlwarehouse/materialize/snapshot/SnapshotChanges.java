package dev.sqlwarehouse.materialize.snapshot;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.Merge;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.HardDeletes;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out what happened to each key since the last snapshot, and when. An event closes the key's open version, opens a
 * new one, or both, at one instant; all events are published by one MERGE.
 */
final class SnapshotChanges {
    private final BuildTarget target;
    private final SnapshotConfig config;
    private final RunOptions options;
    private final SchemaEvolution evolution;
    private final RowKey key;
    private final Dialect dialect;
    private final VersionColumns versions;
    private final List<Column> data;
    private final Journal journal;
    private final String sameKey;
    private final String openRows;

    SnapshotChanges(
            BuildTarget target, VersionColumns versions, Journal journal, SchemaEvolution evolution, RowKey key) {
        this.target = target;
        this.config = versions.config();
        this.options = versions.options();
        this.journal = journal;
        this.evolution = evolution;
        this.key = key;
        this.dialect = target.dialect();
        this.versions = versions;
        this.data = evolution.columns().stream()
                .filter(column -> metaName(column).isEmpty())
                .toList();
        this.sameKey = dialect.sameKey(key, "s", "t");
        String tombstone = Column.find(evolution.columns(), config.meta().isDeleted())
                .map(column -> "coalesce(t." + dialect.name(column) + " = 'True', false)")
                .orElse("false");
        this.openRows = "(select t.*, %s as __tombstone from %s as t where %s)"
                .formatted(tombstone, evolution.storedRows(), versions.isOpen("t"));
    }

    static String summary(long added, long changed, long deleted) {
        return String.format(Locale.ROOT, "%,d new, %,d changed, %,d deleted", added, changed, deleted);
    }

    Plan plan(WriteLog log) {
        Staged found = target.staging().stage(events());
        Row counts = target.staging()
                .query(Stream.of("in ('new', 'returned')", "= 'changed'", "= 'deleted'", "= 'older'")
                        .map(event -> "count(case when __event " + event + " then 1 end)")
                        .collect(joining(", ", "select ", " from " + found.sql())))
                .get(0);
        long events = found.rows() - counts.count(3);
        String detail = summary(counts.count(0), counts.count(1), counts.count(2));
        List<String> warnings = new ArrayList<>(checkDeletions(counts.count(2)));
        if (counts.count(3) > 0) {
            warnings.add("updated_at went backwards in "
                    + KeyChecks.sample(target.staging(), found.sql(), key.columns(), "__event = 'older'")
                            .orElseThrow()
                    + "; the later version stays current");
        }
        if (target.staging().isNothing(events)) {
            return evolution
                    .publish(List.of(), "select * from " + evolution.storedRows() + " as t", 0, detail)
                    .warning(warnings);
        }
        String timed = target.staging().stage(timed(found.sql())).sql();
        refuseRewritingThePast(timed);
        Plan plan = log.around(
                evolution
                        .publish(List.of(merge(timed)), result(timed), events, detail)
                        .warning(warnings),
                target,
                "exists (select 1 from " + timed + " as s where " + sameKey + ")");
        if (config.updatedAt().isEmpty()) {
            return plan;
        }
        String closed = "select t.* from %s as t join %s as s on %s".formatted(openRows, timed, sameKey);
        return plan.precededBy(journal.enter(openings(timed), closed, options.asOf()));
    }

    /** Returns one row for each key that has an event. {@code __recorded} is the start of its open version. */
    private String events() {
        String recorded = time(config.meta().validFrom());
        String stamp = versions.stamp("s", data);
        boolean byTimestamp = config.strategy() == SnapshotConfig.Strategy.TIMESTAMP;
        String lastStamp = "coalesce(" + versions.stamp("t", data) + ", "
                + time(config.meta().updatedAt()) + ")";
        String present = """
                select %s, case when t.__tombstone is null then 'new' when t.__tombstone then 'returned'
                  when %s then 'older' else 'changed' end as __event, %s as __recorded, %s as __stamp
                from %s as s left join %s as t on %s
                where t.__tombstone is null or t.__tombstone or %s""".formatted(
                        dialect.names("s.", data),
                        byTimestamp ? compared("<", stamp, lastStamp) : "false",
                        recorded,
                        stamp,
                        evolution.batchRows(),
                        openRows,
                        sameKey,
                        byTimestamp ? compared("<>", stamp, lastStamp) : anyCheckedColumnDiffers());
        if (config.hardDeletes() == HardDeletes.IGNORE) {
            return present;
        }
        return present
                + """

                union all select %s, 'deleted', %s, %s from %s as t
                where not t.__tombstone and not exists (select 1 from %s as s where %s)""".formatted(
                        dialect.names("t.", data), recorded, versions.asOf(), openRows, evolution.batchRows(), sameKey);
    }

    /** Instants are compared as such, since a local clock shows one hour twice. */
    private String compared(String operator, String stamp, String lastStamp) {
        String local = stamp + " " + operator + " " + lastStamp;
        return config.updatedAt()
                .flatMap(name -> Column.find(data, name))
                .filter(SnapshotClock::isZoned)
                .map(column -> "coalesce(s.%1$s %2$s t.%1$s, %3$s)".formatted(dialect.name(column), operator, local))
                .orElse(local);
    }

    private String anyCheckedColumnDiffers() {
        List<Column> written =
                data.stream().filter(evolution.written()::contains).toList();
        List<Column> checked = config.checkColumns().isEmpty()
                ? written
                : target.columnsNamed("check_cols", config.checkColumns(), written);
        return Stream.concat(
                        Stream.of("false"),
                        checked.stream()
                                .filter(column -> !key.columns().contains(column))
                                .map(column -> dialect.differs(
                                        "s." + dialect.name(column), "t." + dialect.name(column), column.type())))
                .collect(joining(" or "));
    }

    /**
     * Gives each event its instant, {@code __at}: the source's own time where that lies after {@code __latest}, the last
     * thing recorded for the key, and otherwise the run's.
     */
    private String timed(String events) {
        return """
                select e.*, case when __latest is null or __stamp > __latest then __stamp else %1$s end as __at from (
                  select s.*, coalesce(s.__recorded, t.__ended) as __latest from %2$s as s left join (
                    select %3$s, max(%4$s) as __ended from %5$s as t
                    where not %6$s and exists (select 1 from %2$s as s where s.__event = 'new' and %7$s)
                    group by %3$s) as t on %7$s
                  where s.__event <> 'older') as e""".formatted(
                        versions.asOf(),
                        events,
                        dialect.names("t.", key.columns()),
                        time(config.meta().validTo()),
                        evolution.storedRows(),
                        versions.isOpen("t"),
                        sameKey);
    }

    private void refuseRewritingThePast(String timed) {
        String tooEarly = (options.replayed() ? versions.asOf() : "__at") + " <= __latest";
        int width = key.columns().size();
        List<Row> latest = target.staging()
                .query("select %s, __latest from %s as s where %s order by __latest desc limit 1"
                        .formatted(dialect.names("", key.columns()), timed, tooEarly));
        if (!latest.isEmpty()) {
            throw new WarehouseException(
                    "%s has changed, but its history already reaches %s, and this run (%s %s) is not later; nothing was written"
                            .formatted(
                                    KeyChecks.show(key.columns(), latest.get(0)),
                                    latest.get(0).text(width),
                                    SqlText.timestamp(versions.onTheTablesClock(options.asOf()))
                                            .replaceFirst("\\.?0*$", ""),
                                    versions.clock().getId()),
                    (options.replayed()
                                    ? "pass a later -DasOf, and replay exports oldest first"
                                    : "run again after that instant")
                            + (config.timeZone().isPresent()
                                    ? ""
                                    : "; if dbt wrote the table in a local time, set time_zone to that zone, such as \"Asia/Shanghai\""));
        }
    }

    private List<String> checkDeletions(long deleted) {
        if (deleted == 0) {
            return List.of();
        }
        long live = target.staging()
                .query("select count(*) from " + openRows + " as t where not __tombstone")
                .get(0)
                .count(0);
        config.maxDeletedPercent()
                .filter(limit ->
                        BigDecimal.valueOf(deleted * 100).compareTo(limit.multiply(BigDecimal.valueOf(live))) > 0)
                .ifPresent(limit -> {
                    throw target.refusal(
                            "max_deleted_percent",
                            "%s of %s left the source, more than max_deleted_percent (%s) allows; nothing was written"
                                    .formatted(deleted, Spelling.count(live, "key"), limit.toPlainString()),
                            "check that the export is complete; if it is, raise max_deleted_percent for this run");
                });
        if (config.maxDeletedPercent().isEmpty()
                && deleted == live
                && !target.staging().anyRow(evolution.batchRows(), "true")) {
            throw target.refusal(
                    "hard_deletes",
                    "the query gives no rows, as a broken export would, so all " + Spelling.count(live, "open row")
                            + " would be closed; nothing was written",
                    "check the source; if it is really empty, set max_deleted_percent=100");
        }
        return deleted == live && config.maxDeletedPercent().isEmpty()
                ? List.of(
                        "every open row was closed, since no key of the query is known; max_deleted_percent can refuse that")
                : List.of();
    }

    private String merge(String timed) {
        Column validTo =
                Column.find(evolution.columns(), config.meta().validTo()).orElseThrow();
        String closings = "select %s, true as __closes from %s as s where __event <> 'new'"
                .formatted(version(Map.of(config.meta().validTo(), "s.__at")), timed);
        String source = "(" + closings + " union all select o.*, false from (" + openings(timed) + ") as o)";
        // DuckDB compares every pair of rows if a condition reads only an outer join's kept side, as s.__closes would.
        String on = "%1$s and %2$s and s.__closes = %2$s".formatted(sameKey, versions.isOpen("t"));
        return dialect.merge(
                new Merge(target.relation(), source, on, List.of(validTo), evolution.columns(), "not s.__closes"));
    }

    private String result(String timed) {
        String closedAt = "case when " + versions.isOpen("t") + " then s.__at end";
        String kept = evolution.columns().stream()
                .map(column ->
                        metaName(column).filter(config.meta().validTo()::equals).isPresent()
                                ? "coalesce(" + versions.asStored(closedAt, column) + ", t." + dialect.name(column)
                                        + ")" + " as " + dialect.name(column)
                                : "t." + dialect.name(column))
                .collect(joining(", "));
        return "select %s from %s as t left join %s as s on %s union all %s"
                .formatted(kept, evolution.storedRows(), timed, sameKey, openings(timed));
    }

    private String openings(String timed) {
        String isDeleted = "case when s.__event = 'deleted' then 'True' else 'False' end";
        return "select %s from %s as s%s"
                .formatted(
                        version(versions.values("s", key.columns(), "s.__stamp", "s.__at", isDeleted)),
                        timed,
                        config.hardDeletes() == HardDeletes.NEW_RECORD ? "" : " where s.__event <> 'deleted'");
    }

    /** Returns all columns of a version made from the event {@code s}; an added column without a value is NULL. */
    private String version(Map<String, String> metaValues) {
        return evolution.columns().stream()
                .map(column -> metaName(column)
                                .map(name -> versions.asStored(metaValues.getOrDefault(name, "null"), column))
                                .orElse("s." + dialect.name(column))
                        + " as " + dialect.name(column))
                .collect(joining(", "));
    }

    private Optional<String> metaName(Column column) {
        return config.meta().all().stream()
                .filter(column.name()::equalsIgnoreCase)
                .findFirst();
    }

    private String time(String name) {
        Column column = Column.find(evolution.columns(), name).orElseThrow();
        return versions.local("t." + dialect.name(column), column.type());
    }
}
