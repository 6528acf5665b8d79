package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.pipe.Bucket;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.net.URI;
import java.util.Optional;

/** Says to which file a node's published rows are written. A {@code path} without a bucket is relative to the project's folder. */
public record Export(
        Location location, String path, Optional<Bucket> bucket, FileFormat format, boolean escapesFormulas) {
    /** Returns what decides the file's place and content, apart from the rows. It is stored. */
    public String signature() {
        return Fingerprint.of(
                path,
                StoredText.optional(bucket.flatMap(Bucket::endpoint).map(URI::toString)),
                switch (format) {
                    case PARQUET -> "parquet";
                    case CSV -> escapesFormulas ? "csv" : "plain csv";
                    case JSONL -> "jsonl";
                    case JSON -> "json";
                });
    }
}
