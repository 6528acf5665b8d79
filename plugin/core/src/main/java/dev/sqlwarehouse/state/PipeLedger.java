package dev.sqlwarehouse.state;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records what the pipes of one table have read. It outlasts landed rows that users delete, and may lag behind the table, from
 * whose rows it is then completed. An origin's last entry holds.
 */
public final class PipeLedger {
    private static final int LONGEST_READABLE_NAME = 40;

    private static final int ENTRIES_BETWEEN_COMPACTIONS = 1000;
    private static final List<Column> COLUMNS = List.of(
            new Column("entry_number", SqlType.BIGINT),
            new Column("last_load_id", SqlType.BIGINT),
            new Column("pipe", SqlType.TEXT),
            new Column("origin", SqlType.TEXT),
            new Column("origin_version", SqlType.TEXT),
            new Column("stamp", SqlType.TEXT),
            new Column("next_position", SqlType.BIGINT),
            new Column("status", SqlType.TEXT));

    /** Says what became of an origin. */
    public enum Status {
        KEPT("KEPT"),
        /** The file is about to be deleted, or was deleted just before a crash. */
        PURGING("PURGING"),
        PURGED("PURGED"),
        /** The file now has the name that the entry's stamp gives. Its rows keep this one. */
        MOVED("MOVED"),
        /** This entry names no origin, and voids all entries before it. */
        RESET("RESET");

        private final String stored;

        Status(String stored) {
            this.stored = stored;
        }

        private static Status of(String stored) {
            return Stream.of(values())
                    .filter(status -> status.stored.equals(stored))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** Says why the file that an entry's stamp describes gave no rows. It is stored in front of the stamp. */
    public enum Mark {
        NONE(""),
        /** The file has changed, and the rows of its earlier content were kept. */
        IGNORED("ignored "),
        /** Another file gave the same rows. */
        DUPLICATE("duplicate ");

        private final String stored;

        Mark(String stored) {
            this.stored = stored;
        }

        private static Mark of(String storedStamp) {
            return Stream.of(IGNORED, DUPLICATE)
                    .filter(mark -> storedStamp.startsWith(mark.stored))
                    .findFirst()
                    .orElse(NONE);
        }
    }

    /**
     * Says how far a file or a partition has been read.
     *
     * @param version a file's checksum, or a topic's id
     * @param stamp what a listing showed of the file, which spares reading it again; or a partition's last record; empty if
     *     unknown
     * @param nextPosition one past the last line or offset read; 0 if there was none
     */
    public record Entry(
            String pipe, String origin, String version, Mark mark, String stamp, long nextPosition, Status status) {
        public Entry(String pipe, String origin, String version, String stamp, long nextPosition, Status status) {
            this(pipe, origin, version, Mark.NONE, stamp, nextPosition, status);
        }

        public Entry with(Status otherStatus) {
            return new Entry(pipe, origin, version, mark, stamp, nextPosition, otherStatus);
        }

        public Entry withStamp(Mark otherMark, String otherStamp) {
            return new Entry(pipe, origin, version, otherMark, otherStamp, nextPosition, status);
        }

        public boolean hasStamp(Mark wantedMark, String wantedStamp) {
            return mark == wantedMark && stamp.equals(wantedStamp);
        }
    }

    private final Session session;
    private final Relation table;
    private final Catalog catalog;
    private long firstEntry;
    private long lastEntry;
    private long lastReset;
    private long lastLoadId;

    /** The catalog must include the state schema. */
    public PipeLedger(Session session, String stateSchema, Relation target, Catalog catalog) {
        this.session = session;
        this.catalog = catalog;
        this.table = tableOf(stateSchema, session.dialect().identity(target));
        if (catalog.existing(table).isPresent()) {
            End end = session.lookUp(
                            (row, context) -> new End(row.getLong(1), row.getLong(2), row.getLong(3)),
                            "select max(entry_number), max(last_load_id), max(case when status = ? then entry_number end) from "
                                    + name(),
                            Status.RESET.stored)
                    .get(0);
            firstEntry = end.entry();
            lastEntry = end.entry();
            lastLoadId = end.loadId();
            lastReset = end.reset();
        }
    }

    private record End(long entry, long loadId, long reset) {}

    private static Relation tableOf(String stateSchema, Relation target) {
        String readable = String.join(".", target.lowerCase().parts()).replaceAll("[^a-z0-9]", "_");
        return new Relation(
                stateSchema,
                "loads_" + readable.substring(0, Math.min(readable.length(), LONGEST_READABLE_NAME)) + "_"
                        + Fingerprint.of(StoredText.relation(target)).substring(0, 8));
    }

    public Relation table() {
        return table;
    }

    /** Every load up to this one is entered in full. */
    public long lastLoadId() {
        return lastLoadId;
    }

    /** Returns the last entry of each version of each origin, oldest first. */
    public List<Entry> entries() {
        return read("true");
    }

    /** Returns these entries, and those of the names that their files had before they moved. */
    public List<Entry> withFormerNames(List<Entry> files) {
        if (files.isEmpty()) {
            return files;
        }
        String versions = files.stream()
                .map(file -> SqlText.literal(file.version()))
                .collect(joining(", ", "origin_version in (", ")"));
        List<Entry> moves = read(versions).stream()
                .filter(entry -> entry.status() == Status.MOVED)
                .toList();
        List<Entry> names = new ArrayList<>(files);
        for (int index = 0; index < names.size(); index++) {
            Entry later = names.get(index);
            moves.stream()
                    .filter(move -> move.stamp().equals(later.origin())
                            && move.version().equals(later.version()))
                    .filter(move -> !names.contains(move))
                    .forEach(names::add);
        }
        return names;
    }

    private List<Entry> read(String condition) {
        if (lastEntry <= lastReset) {
            return List.of();
        }
        String query = """
                select pipe, origin, origin_version, stamp, next_position, status from (
                    select l.*, row_number() over (partition by origin, origin_version order by entry_number desc) as age
                    from %s as l where entry_number > %s and %s) as l
                where age = 1 order by entry_number""".formatted(name(), lastReset, condition);
        return session.query(query).stream().map(PipeLedger::entryOf).toList();
    }

    private static Entry entryOf(Row row) {
        Status status = Status.of(row.text(5));
        // The stamp of a moved file is its new name, which may start with any word.
        Mark mark = status == Status.MOVED ? Mark.NONE : Mark.of(row.text(3));
        return new Entry(
                row.text(0),
                row.text(1),
                row.text(2),
                mark,
                row.text(3).substring(mark.stored.length()),
                row.count(4),
                status);
    }

    /** Returns, once in a thousand entries, the step that deletes those that no longer count. The last one stays, with the last load id. */
    public Optional<Step> compaction() {
        return lastEntry / ENTRIES_BETWEEN_COMPACTIONS == firstEntry / ENTRIES_BETWEEN_COMPACTIONS
                ? Optional.empty()
                : Optional.of(new Step.Write("""
                        delete from %1$s where entry_number in (
                          select entry_number from (
                            select entry_number, row_number() over (partition by origin, origin_version order by entry_number desc) as age from %1$s) as l
                          where age > 1 or entry_number < %2$s)""".formatted(name(), lastReset), Step.Joins.HASHED));
    }

    /** Returns the step that creates the ledger, unless it exists. */
    public List<Step> create() {
        return catalog.existing(table).isPresent() ? List.of() : List.of(new Step.CreateTable(table, COLUMNS));
    }

    /** Returns the step that adds entries, which with those before them cover every load up to {@code loadId}. It must be published. */
    public Step append(List<Entry> entries, long loadId) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (Entry entry : entries) {
            // An engine may commit the rows in parts, so only the last may say that the load is covered.
            long covered = rows.size() == entries.size() - 1 ? loadId : lastLoadId;
            rows.add(Arrays.asList(
                    String.valueOf(++lastEntry),
                    String.valueOf(covered),
                    entry.pipe(),
                    entry.origin(),
                    entry.version(),
                    entry.mark().stored + entry.stamp(),
                    String.valueOf(entry.nextPosition()),
                    entry.status().stored));
        }
        lastLoadId = loadId;
        return new Step.Append(table, COLUMNS, rows);
    }

    /** Returns the step, if one is needed, that forgets every origin but not the load ids that are spent, up to {@code loadId}. */
    public Optional<Step> reset(long loadId) {
        if (lastEntry <= lastReset && loadId <= lastLoadId) {
            return Optional.empty();
        }
        Step step = append(List.of(new Entry("", "", "", "", 0, Status.RESET)), Math.max(loadId, lastLoadId));
        lastReset = lastEntry;
        return Optional.of(step);
    }

    private String name() {
        return session.dialect().name(table);
    }
}
