package dev.sqlwarehouse.materialize.mirror;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.database.LogReader;
import dev.sqlwarehouse.ingest.database.RemoteConnection;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.MirrorState;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Makes a table equal to an application's as of one instant, and writes only the rows that differ. */
public final class MirrorPlanner {
    private final BuildTarget target;
    private final Pipe pipe;
    private final DatabaseInput input;
    private final Planning planning;
    private final RunOptions options;
    private final Mirrors mirrors;
    private final StagingArea staging;
    private final Dialect dialect;
    private final Positions.Entry<MirrorState> entry;

    public MirrorPlanner(BuildTarget target, Pipe pipe, Planning planning, RunOptions options, Mirrors mirrors) {
        this.target = target;
        this.pipe = pipe;
        this.input = pipe.database().orElseThrow();
        this.planning = planning;
        this.options = options;
        this.mirrors = mirrors;
        this.staging = target.staging();
        this.dialect = target.dialect();
        this.entry = planning.positions().ofMirror(target.relation());
    }

    public Plan plan() {
        Supplier<Plan> rest;
        // The application's snapshot ends as soon as its rows are here.
        try (RemoteConnection connection = mirrors.connect(input.login())) {
            rest = fetch(connection);
        } catch (RemoteConnection.Unreachable failure) {
            if (!staging.isDryRun() || !target.holdsTable()) {
                throw failure;
            }
            return Plan.withoutPreview(List.of())
                    .counting(0)
                    .warning(List.of("its readers are checked against the copy as it is: "
                            + failure.problems().get(0).cause()));
        }
        return rest.get();
    }

    private Supplier<Plan> fetch(RemoteConnection connection) {
        MirrorSnapshot first = snapshot(connection);
        boolean fits = fits(first.columns());
        Optional<MirrorFetch.Partial> partial = fits && !options.fullRefresh() && !staging.isDryRun()
                ? first.changesSince(entry.get())
                : Optional.empty();
        if (partial.isPresent()) {
            return () -> update(
                    first,
                    partial.get().rows(),
                    entry.get().rows(),
                    partial.get().position(),
                    input.method() == DatabaseInput.Method.LOG ? "by the log" : "by its cursor");
        }
        Optional<String> placeInLog = staging.isDryRun() ? Optional.empty() : first.placeInLog(entry.get());
        Optional<String> logStart = staging.isDryRun() || placeInLog.isPresent()
                ? Optional.empty()
                : first.log().map(LogReader::restart);
        MirrorSnapshot snapshot = logStart.isPresent() ? snapshot(connection) : first;
        boolean stays = logStart.isPresent() ? fits(snapshot.columns()) : fits;
        Staged all = snapshot.fetch().all(!stays);
        Optional<String> position = placeInLog.or(() -> logStart).or(() -> snapshot.cursorAfter(all));
        return () -> stays
                ? staging.hashingJoins(() -> update(
                                snapshot,
                                snapshot.fetch().whole(all),
                                staging.count(target.sql()),
                                position,
                                "compared"))
                        .hashingJoins()
                : replace(snapshot, all, position);
    }

    private MirrorSnapshot snapshot(RemoteConnection connection) {
        return new MirrorSnapshot(target, input, connection, mirrors.slotOf(pipe, planning.positions()), options.now());
    }

    /** Returns whether the table has just these columns. Refuses to drop one that the user has not given up. */
    private boolean fits(MirrorColumns columns) {
        target.refuseUnstorable(columns.columns());
        if (!target.holdsTable()) {
            return false;
        }
        List<Column> stored = target.storedColumns();
        List<Column> wanted = staging.describe(dialect.noRows(columns.columns()));
        List<String> lost = Column.names(stored).stream()
                .filter(name -> Column.find(wanted, name).isEmpty())
                .toList();
        if (lost.contains(Planning.LOAD_ID)) {
            throw new WarehouseException(
                    target.relation() + " holds the rows of a pipe of files or Kafka, which a mirror would delete",
                    "mirror into another table, or drop this one yourself");
        }
        if (!lost.isEmpty() && pipe.describedColumns().isEmpty() && !options.fullRefresh()) {
            throw new WarehouseException(
                    input.locationOf("table"),
                    input.tableName() + " no longer has the column " + String.join(", ", lost)
                            + "; the copy is as it was",
                    "if it has a new name, declare the columns with renamed_from; otherwise, once no model needs it, pass -DfullRefresh, or run: alter table "
                            + target.relation() + " drop column " + dialect.quote(lost.get(0)));
        }
        return Set.copyOf(stored).equals(Set.copyOf(wanted));
    }

    private Plan replace(MirrorSnapshot snapshot, Staged all, Optional<String> position) {
        Staged rows = all;
        if (input.keepsDeleted() && target.holdsTable()) {
            var evolution = new SchemaEvolution(target, all, Materialization.OnSchemaChange.SYNC_ALL_COLUMNS);
            rows = SchemaEvolution.rewritten(
                    target,
                    "select * from %1$s as s union all select * from %2$s as t where not exists (select 1 from %1$s as s where %3$s)"
                            .formatted(
                                    evolution.batchRows(),
                                    evolution.storedRows(),
                                    dialect.sameKey(snapshot.columns().rowKey(), "s", "t")),
                    List.of());
        }
        return finished(
                target.replaceWith(rows)
                        .withDetail(target.holdsTable() ? "copied anew, since its columns changed" : "first copy"),
                snapshot,
                rows.rows(),
                position);
    }

    private Plan update(
            MirrorSnapshot snapshot, MirrorRows fetched, long rowsBefore, Optional<String> position, String how) {
        Staged changes = staging.stage(fetched.changes(dialect));
        Row counts = changes.rows() == 0
                ? new Row(List.of("0", "0"))
                : staging.query(
                                "select count(case when %1$s = 'new' then 1 end), count(case when %1$s = 'deleted' then 1 end) from %2$s"
                                        .formatted(MirrorRows.CHANGE, changes.sql()))
                        .get(0);
        long added = counts.count(0);
        long deleted = counts.count(1);
        List<Column> columns = fetched.columns().columns();
        String present = "(select * from " + changes.sql() + " where " + MirrorRows.CHANGE + " <> 'deleted')";
        String touched = "exists (select 1 from " + changes.sql() + " as s where " + fetched.sameKey(dialect) + ")";
        Step.Joins joins = input.method() == DatabaseInput.Method.COMPARE ? Step.Joins.HASHED : Step.Joins.BY_INDEX;
        List<Step> writes = staging.isNothing(changes.rows())
                ? List.of()
                : dialect
                        .replaceKeys(target.relation(), fetched.columns().rowKey(), changes.sql(), columns, present)
                        .stream()
                        .<Step>map(sql -> new Step.Write(sql, joins))
                        .toList();
        Plan plan = Plan.of(writes, after(columns, touched, present), changes.rows())
                .withDetail(
                        changes.rows() == 0
                                ? "unchanged"
                                : String.format(
                                        Locale.ROOT,
                                        "%s: %,d new, %,d changed, %,d deleted",
                                        how,
                                        added,
                                        changes.rows() - added - deleted,
                                        deleted));
        Plan logged = new WriteLog(planning, dialect, pipe)
                .logging(
                        plan,
                        target,
                        Optional.of("(select * from " + target.sql() + " as t where " + touched + ")"),
                        present);
        return finished(logged, snapshot, rowsBefore + added - deleted, position);
    }

    private String after(List<Column> columns, String touched, String present) {
        return "(select %1$s from %2$s as t where not %3$s union all select %1$s from %4$s as s)"
                .formatted(dialect.names("", columns), target.sql(), touched, present);
    }

    /** The position follows the rows. Without transactions a crash may part them, and the next run then reads some rows again. */
    private Plan finished(Plan plan, MirrorSnapshot snapshot, long rows, Optional<String> position) {
        return plan.followedBy(entry.saveIfChanged(snapshot.state(entry.get(), position, rows)))
                .lookingUpBy(
                        input.method() == DatabaseInput.Method.COMPARE
                                ? List.of()
                                : Column.names(snapshot.columns().rowKey().columns()));
    }

    /** Returns the differences that the next run would not mend. The application goes on writing, so others prove nothing. */
    public List<String> audit() {
        try (RemoteConnection connection = mirrors.connect(input.login())) {
            MirrorSnapshot snapshot = snapshot(connection);
            Optional<MirrorFetch.Partial> partial =
                    fits(snapshot.columns()) ? snapshot.changesSince(entry.get()) : Optional.empty();
            if (partial.isEmpty()) {
                return List.of();
            }
            MirrorRows all = snapshot.fetch().whole(snapshot.fetch().all(false));
            return staging.hashingJoins(() -> {
                Staged mended = staging.stage(partial.get().rows().changes(dialect));
                String missed = "(select * from (%s) as t where not exists (select 1 from %s as s where %s))"
                        .formatted(all.changes(dialect), mended.sql(), all.sameKey(dialect));
                return KeyChecks.sample(staging, missed, all.columns().rowKey().columns(), "true").stream()
                        .map(found -> "the copy differs from " + input.tableName() + " in " + found
                                + " that no run will mend; "
                                + input.cursor()
                                        .map(cursor -> "a write did not set " + cursor.column()
                                                + ", or took longer than the lookback to commit")
                                        .orElse("something else wrote to it")
                                + ". -DfullRefresh compares all rows")
                        .toList();
            });
        }
    }
}
