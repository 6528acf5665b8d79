package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Column;
import java.util.Optional;

/**
 * Holds what the model and its surroundings ask of a design.
 *
 * @param atAnyCost whether deltas are followed even where a rebuild is cheaper, as {@code refresh_mode="incremental"} asks
 * @param keepsDigests false where a large input could change between the reading of its digests and of its rows
 * @param keepsFirstRows whether the first rows of a window's partitions are stored, since finding a key's rows takes a scan
 * @param feedsReaders whether other dynamic tables read the table's change feed
 * @param wholeQueryReason why the query must run just as it was written
 */
public record RefreshOptions(
        Optional<Key> refreshKey,
        boolean atAnyCost,
        boolean keepsDigests,
        boolean keepsFirstRows,
        boolean feedsReaders,
        Optional<Obstacle> wholeQueryReason) {
    /** Holds the column that {@code refresh_key} names, and where it does. */
    public record Key(Column column, Location location) {}

    public RefreshOptions feedingReaders(boolean feeds) {
        return new RefreshOptions(refreshKey, atAnyCost, keepsDigests, keepsFirstRows, feeds, wholeQueryReason);
    }
}
