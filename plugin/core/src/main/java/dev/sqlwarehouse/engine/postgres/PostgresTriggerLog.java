package dev.sqlwarehouse.engine.postgres;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.TransactionSnapshot;
import dev.sqlwarehouse.engine.catalog.TriggerLog;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** Reads and trims the log that {@link LoggingTriggers} keep. A reader's delta is what its snapshot sees and its last one did not. */
final class PostgresTriggerLog implements TriggerLog {
    private final LoggingTriggers triggers;
    private String rowColumn = "";

    PostgresTriggerLog(LoggingTriggers triggers) {
        this.triggers = triggers;
    }

    @Override
    public void install(Session session, Location location) {
        triggers.install((PostgresSession) session, location);
    }

    @Override
    public void drop(Session session) {
        triggers.drop((PostgresSession) session);
    }

    /** The first look at the log locks it, so that it cannot be made anew between the two. */
    @Override
    public Optional<Mark> mark(Queries queries) {
        if (queries.apply("select 1 where to_regclass(%s) is not null".formatted(literal(triggers.rows())))
                .isEmpty()) {
            return Optional.empty();
        }
        var unused = queries.apply("select 1 from " + triggers.rows() + " limit 0");
        Optional<LoggingTriggers.State> whole = triggers.inspect(queries)
                .filter(state -> state.isWhole() && !state.snapshot().isEmpty());
        whole.ifPresent(state -> rowColumn = state.rowColumn());
        return whole.filter(state -> queries.apply(
                                "select 1 from (select xid from %s union all select xid from %s) as r where xid = txid_current_if_assigned() limit 1"
                                        .formatted(triggers.rows(), triggers.gaps()))
                        .isEmpty())
                .map(state ->
                        new Mark(Fingerprint.of(state.parts(), state.storage()), state.snapshot(), state.needsCount()));
    }

    @Override
    public Optional<Changes> since(String snapshot, String signColumn, Queries queries) {
        String later = " where not " + isSeenBy(snapshot);
        Row found = queries.apply(
                        "select count(*), coalesce(sum(sign), 0), exists (select 1 from %s%s), (select max(trimmed_to) from %1$s) from %s%2$s"
                                .formatted(triggers.gaps(), later, triggers.rows()))
                .get(0);
        if (found.text(2).equals("true") || !reaches(snapshot, found.cells().get(3))) {
            return Optional.empty();
        }
        // The offset has each row parsed once, and not once for each of its columns.
        String rows =
                "select (logged.r).*, logged.sign as %s from (select cast(%s as %s) as r, sign from %s%s offset 0) as logged"
                        .formatted(
                                signColumn,
                                rowColumn,
                                triggers.dialect().name(triggers.table()),
                                triggers.rows(),
                                later);
        return Optional.of(new Changes(rows, found.count(0), found.count(1)));
    }

    /** What has been trimmed is noted, so that a reader of which this run knows nothing rebuilds. */
    @Override
    public List<Step> trim(List<String> snapshots, long mostRows, Queries queries) {
        if (triggers.inspect(queries).filter(LoggingTriggers.State::isWhole).isEmpty()) {
            return List.of();
        }
        Row log = queries.apply(
                        "select (select max(trimmed_to) from %s), txid_current_snapshot()".formatted(triggers.gaps()))
                .get(0);
        String oldest = snapshots.stream()
                .distinct()
                .filter(snapshot -> reaches(snapshot, log.cells().get(0)) && reaches(log.text(1), snapshot))
                .sorted(Comparator.comparing(TransactionSnapshot::parse, TransactionSnapshot.IN_TIME))
                .filter(snapshot -> queries.apply("select 1 from %s where not %s offset %s limit 1"
                                .formatted(triggers.rows(), isSeenBy(snapshot), mostRows))
                        .isEmpty())
                .findFirst()
                .orElse(log.text(1));
        String taken = " where " + isSeenBy(oldest);
        return queries.apply("select 1 from (select xid from %s union all select xid from %s) as r%s limit 1"
                                .formatted(triggers.rows(), triggers.gaps(), taken))
                        .isEmpty()
                ? List.of()
                : Step.writes(List.of(
                        "delete from " + triggers.rows() + taken,
                        "delete from " + triggers.gaps() + taken + " or xid is null",
                        "insert into %s (trimmed_to) values (%s)".formatted(triggers.gaps(), literal(oldest))));
    }

    private static String isSeenBy(String snapshot) {
        return "txid_visible_in_snapshot(xid, " + literal(snapshot) + ")";
    }

    private static boolean reaches(String snapshot, @Nullable String other) {
        return other == null
                || TransactionSnapshot.IN_TIME.compare(
                                TransactionSnapshot.parse(snapshot), TransactionSnapshot.parse(other))
                        >= 0;
    }
}
