package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.stored.Fields;
import java.math.BigInteger;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says how far a dynamic table has read one of its inputs.
 *
 * @param layout a digest of the input's columns and of its cursor's name
 * @param snapshot the Iceberg snapshot that was read
 */
public record InputPosition(String layout, Optional<String> snapshot, Progress progress) {
    /** Names the way in which an input's changes are found. */
    public enum Tracking {
        CURSOR("cursor"),
        CHANGE_FEED("handed on"),
        WRITE_LOG("write log"),
        TRIGGERS("triggers"),
        SNAPSHOTS("snapshots"),
        COMPARISON("compare");

        private final String stored;

        Tracking(String stored) {
            this.stored = stored;
        }
    }

    /** Holds what one way of tracking remembers. A table's {@code storage} changes when it is emptied or made anew. */
    public sealed interface Progress {
        long rows();

        Tracking tracking();
    }

    /** The second release stored a {@code digest} of the rows where later ones store their {@code hashSum}. */
    public record ByCursor(CursorPosition cursor, String storage, Optional<BigInteger> hashSum, Optional<String> digest)
            implements Progress {
        @Override
        public long rows() {
            return cursor.rows();
        }

        @Override
        public Tracking tracking() {
            return Tracking.CURSOR;
        }
    }

    public record ByFeed(long version, long rows) implements Progress {
        @Override
        public Tracking tracking() {
            return Tracking.CHANGE_FEED;
        }
    }

    /** Holds the last version that was read of a write log, and the table's checksum then. */
    public record ByWrites(long version, long rows, BigInteger hashSum) implements Progress {
        @Override
        public Tracking tracking() {
            return Tracking.WRITE_LOG;
        }
    }

    /** Holds the snapshot at which the log of a source's triggers was last read, within one {@code generation} of that log. */
    public record ByTriggers(String generation, String snapshot, long rows) implements Progress {
        @Override
        public Tracking tracking() {
            return Tracking.TRIGGERS;
        }
    }

    /** Holds the rest of the {@link IcebergVersion} whose snapshot was read. */
    public record BySnapshots(String commit, String schema, long rows) implements Progress {
        @Override
        public Tracking tracking() {
            return Tracking.SNAPSHOTS;
        }
    }

    public record ByComparison(long rows, String digest, String storage) implements Progress {
        @Override
        public Tracking tracking() {
            return Tracking.COMPARISON;
        }
    }

    public Tracking tracking() {
        return progress.tracking();
    }

    /** The result is empty unless the input is tracked by its snapshots. */
    public Optional<IcebergVersion> version() {
        return snapshot.flatMap(id -> progress instanceof BySnapshots read
                ? Optional.of(new IcebergVersion(read.commit, id, read.schema))
                : Optional.empty());
    }

    /** Returns the tracking and the layout as they are stored. The text is also part of the design's fingerprint. */
    public String method() {
        return tracking().stored + " " + layout;
    }

    /** The first release stored no method, so its positions are read as absent. */
    static Optional<InputPosition> decode(Fields fields) {
        String method = fields.text("method");
        return Stream.of(Tracking.values())
                .filter(tracking -> method.startsWith(tracking.stored + " "))
                .findFirst()
                .map(tracking -> new InputPosition(
                        method.substring(tracking.stored.length() + 1),
                        fields.optional("snapshot"),
                        decode(tracking, fields)));
    }

    private static Progress decode(Tracking tracking, Fields fields) {
        return switch (tracking) {
            case CURSOR ->
                new ByCursor(
                        CursorPosition.decode(fields),
                        fields.text("storage"),
                        fields.optional("sum of hashes").map(BigInteger::new),
                        fields.optional("digest"));
            case CHANGE_FEED -> new ByFeed(fields.number("version"), fields.number("rows"));
            case WRITE_LOG ->
                new ByWrites(
                        fields.number("version"), fields.number("rows"), new BigInteger(fields.text("sum of hashes")));
            case TRIGGERS ->
                new ByTriggers(fields.text("generation"), fields.text("transactions"), fields.number("rows"));
            case SNAPSHOTS -> new BySnapshots(fields.text("commit"), fields.text("schema"), fields.number("rows"));
            case COMPARISON -> new ByComparison(fields.number("rows"), fields.text("digest"), fields.text("storage"));
        };
    }

    Fields encode() {
        var fields = new Fields();
        if (progress instanceof ByCursor read) {
            fields = read.cursor.encode().put("storage", read.storage).putIfPresent("digest", read.digest);
            fields.putIfPresent("sum of hashes", read.hashSum.map(BigInteger::toString));
        } else if (progress instanceof ByFeed read) {
            fields.put("version", read.version);
        } else if (progress instanceof ByWrites read) {
            fields.put("version", read.version).put("sum of hashes", read.hashSum.toString());
        } else if (progress instanceof ByTriggers read) {
            fields.put("generation", read.generation).put("transactions", read.snapshot);
        } else if (progress instanceof BySnapshots read) {
            fields.put("commit", read.commit).put("schema", read.schema);
        } else if (progress instanceof ByComparison read) {
            fields.put("digest", read.digest).put("storage", read.storage);
        }
        return fields.put("rows", progress.rows()).put("method", method()).put("snapshot", snapshot.orElse(""));
    }
}
