package dev.sqlwarehouse.manifest.config;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Says how a snapshot tells and records change. Under the check strategy, no {@code checkColumns} means all. Its times are in
 * UTC unless it has a {@code timeZone}.
 */
public record SnapshotConfig(
        UniqueKey key,
        Strategy strategy,
        List<String> checkColumns,
        Optional<String> updatedAt,
        HardDeletes hardDeletes,
        Optional<String> validToCurrent,
        MetaColumns meta,
        Optional<BigDecimal> maxDeletedPercent,
        Optional<ZoneId> timeZone) {

    /** Says what counts as a change. */
    public enum Strategy {
        CHECK,
        TIMESTAMP
    }

    /** Says what becomes of a key that leaves the source. */
    public enum HardDeletes {
        IGNORE,
        INVALIDATE,
        NEW_RECORD
    }

    /** Holds the names of the columns that the snapshot adds. */
    public record MetaColumns(String scdId, String updatedAt, String validFrom, String validTo, String isDeleted) {
        public static final MetaColumns DEFAULT =
                new MetaColumns("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted");

        public List<String> all() {
            return List.of(scdId, updatedAt, validFrom, validTo, isDeleted);
        }
    }
}
