package dev.sqlwarehouse.state;

import dev.sqlwarehouse.compile.Fingerprint;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * What the pipes of one table have read. It outlasts landed rows that users delete, and may lag behind the table, from
 * whose rows it is then completed. Rows are only ever added; an origin's last one holds.
 */
public final class PipeLedger {
    private static final int LONGEST_READABLE_NAME = 40;
    private static final List<Column> COLUMNS = List.of(
            new Column("entry_number", SqlType.BIGINT),
            new Column("last_load_id", SqlType.BIGINT),
            new Column("pipe", SqlType.TEXT),
            new Column("origin", SqlType.TEXT),
            new Column("origin_version", SqlType.TEXT),
            new Column("stamp", SqlType.TEXT),
            new Column("next_position", SqlType.BIGINT),
            new Column("status", SqlType.TEXT));

    /** What became of an origin. */
    public enum Status {
        KEPT,
        /** About to be deleted, or deleted just before a crash. */
        PURGING,
        PURGED,
        /** Not an origin: all entries before this one are void. */
        RESET
    }

    /**
     * How far a file or a partition has been read.
     *
     * @param version a file's checksum, or a topic's id
     * @param stamp what a listing showed of the file, which spares reading it again; empty if unknown
     * @param nextPosition one past the last line or offset read; 0 if there was none
     */
    public record Entry(String pipe, String origin, String version, String stamp, long nextPosition, Status status) {
        public Entry with(Status otherStatus) {
            return new Entry(pipe, origin, version, stamp, nextPosition, otherStatus);
        }

        public Entry withStamp(String otherStamp) {
            return new Entry(pipe, origin, version, otherStamp, nextPosition, status);
        }
    }

    private final Session session;
    private final Relation table;
    private boolean present;
    private long lastEntry;
    private long lastReset;
    private long lastLoadId;

    /** The listing must include the state schema. */
    public PipeLedger(Session session, String stateSchema, Relation target, Catalog.Listing listing) {
        this.session = session;
        this.table = tableOf(stateSchema, session.dialect().identity(target));
        this.present = listing.relations().containsKey(session.dialect().identity(table));
        if (present) {
            Row last = session.query(
                            "select max(entry_number), max(last_load_id), max(case when status = 'RESET' then entry_number end) from "
                                    + name())
                    .get(0);
            lastEntry = last.count(0);
            lastLoadId = last.count(1);
            lastReset = last.count(2);
        }
    }

    private static Relation tableOf(String stateSchema, Relation target) {
        String readable = target.lowerCase().toString().replaceAll("[^a-z0-9]", "_");
        return new Relation(
                stateSchema,
                "loads_" + readable.substring(0, Math.min(readable.length(), LONGEST_READABLE_NAME)) + "_"
                        + Fingerprint.of(target.quoted()).substring(0, 8));
    }

    /** Every load up to this one is entered in full. */
    public long lastLoadId() {
        return lastLoadId;
    }

    /** The last entry of each version of the wanted origins, oldest first. */
    public List<Entry> entries(Predicate<String> wantedOrigin) {
        List<Entry> entries = new ArrayList<>();
        if (lastEntry > lastReset) {
            String query = """
                    select pipe, origin, origin_version, stamp, next_position, status from (
                      select l.*, row_number() over (partition by origin, origin_version order by entry_number desc) as age
                      from %s as l where entry_number > %s) as l
                    where age = 1 order by entry_number""".formatted(name(), lastReset);
            session.read(query, Long.MAX_VALUE, columns -> row -> {
                if (wantedOrigin.test(row.text(1))) {
                    entries.add(new Entry(
                            row.text(0),
                            row.text(1),
                            row.text(2),
                            row.text(3),
                            row.count(4),
                            Status.valueOf(row.text(5))));
                }
            });
        }
        return entries;
    }

    public void create() {
        if (!present) {
            session.execute(
                    session.dialect().createTable(table, session.dialect().noRows(COLUMNS), TableOptions.NONE));
            present = true;
        }
    }

    /** Adds entries, which with those before them cover every load up to {@code loadId}. */
    public void append(List<Entry> entries, long loadId) {
        create();
        session.load(table, COLUMNS, row -> {
            for (int index = 0; index < entries.size(); index++) {
                Entry entry = entries.get(index);
                // An engine may commit the rows in parts, so only the last may say that the load is covered.
                long covered = index == entries.size() - 1 ? loadId : lastLoadId;
                row.accept(Arrays.asList(
                        String.valueOf(++lastEntry),
                        String.valueOf(covered),
                        entry.pipe(),
                        entry.origin(),
                        entry.version(),
                        entry.stamp(),
                        String.valueOf(entry.nextPosition()),
                        entry.status().name()));
            }
        });
        lastLoadId = loadId;
    }

    /** Forgets every origin, but not the load ids that are spent, up to {@code loadId}. */
    public void reset(long loadId) {
        if (lastEntry > lastReset || loadId > lastLoadId) {
            append(List.of(new Entry("", "", "", "", 0, Status.RESET)), Math.max(loadId, lastLoadId));
            lastReset = lastEntry;
        }
    }

    private String name() {
        return session.dialect().name(table);
    }
}
