package dev.sqlwarehouse.ingest.kafka;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.ingest.records.RecordSink;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.project.pipe.KafkaInput;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Represents a Kafka topic, as far as it reached when it was opened. No Kafka class is needed before {@link #open}. */
public interface Topic extends AutoCloseable {
    /** Represents a partition that holds the offsets from {@code first} up to, but without, {@code end}. */
    record Partition(int number, long first, long end) {}

    static Topic open(KafkaInput input, RecordShape shape, Secrets secrets, Libraries libraries) {
        libraries.require(Library.KAFKA);
        return KafkaTopic.connect(input, shape, secrets);
    }

    /** Differs for a topic that was deleted and made again. */
    String id();

    List<Partition> partitions();

    /** Returns how many offsets cannot be read yet, because a transaction before them has not ended. */
    long behindOpenTransactions();

    /**
     * Returns whether positions that were stored under an id belong to the topic that now has {@code id}. A broker before Kafka
     * 2.8 gives every topic the same id, and gives it its own on the upgrade. {@code allStored} are all the ids that the name
     * has had.
     */
    static boolean continues(String stored, String id, Set<String> allStored) {
        String none = "AAAAAAAAAAAAAAAAAAAAAA";
        return stored.equals(id)
                || (stored.equals(none)
                        && allStored.stream().allMatch(other -> other.equals(none) || other.equals(id)));
    }

    /**
     * Returns whether other records now stand where {@code last} was read, or between it and {@code position}. It must be asked
     * before any partition is started.
     */
    boolean wasRewritten(Partition partition, LastRecord last, long position);

    /** Returns the last record before a started partition's position, if this run has read one. */
    Optional<LastRecord> lastRecord(Partition partition);

    /** Reads this partition from {@code offset}; with {@code stopAtBad}, only up to its first bad record. */
    void start(Partition partition, long offset, boolean stopAtBad);

    boolean hasMore();

    /** Delivers the records that arrive within a moment, and returns their bytes. */
    long poll(IntFunction<RecordSink> sinkOfPartition);

    /** Returns the offset from which a started partition is to be read next. */
    long position(Partition partition);

    @Override
    void close();
}
