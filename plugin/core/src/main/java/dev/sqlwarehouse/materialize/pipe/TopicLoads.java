package dev.sqlwarehouse.materialize.pipe;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.ingest.kafka.LastRecord;
import dev.sqlwarehouse.ingest.kafka.Topic;
import dev.sqlwarehouse.ingest.records.BadRecord;
import dev.sqlwarehouse.ingest.records.RecordSink;
import dev.sqlwarehouse.project.pipe.KafkaInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.state.PipeLedger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Loads what a topic held when the run began. A bad record holds back only the rest of its own partition. */
final class TopicLoads {
    private final PipeDefinition pipe;
    private final KafkaInput input;
    private final Topic topic;
    private final PipeTable table;
    private final PipeReport report;
    private final Map<Topic.Partition, Long> committed = new LinkedHashMap<>();

    private final Map<String, LastRecord> lastRecords = new HashMap<>();

    TopicLoads(PipeDefinition pipe, KafkaInput input, Topic topic, PipeTable table, PipeReport report) {
        this.pipe = pipe;
        this.input = input;
        this.topic = topic;
        this.table = table;
        this.report = report;
    }

    void run(Supplier<PipeBatch> batches) {
        seek();
        if (topic.behindOpenTransactions() > 0) {
            report.detail("held up by an open transaction");
            report.warn(Spelling.count(topic.behindOpenTransactions(), "offset") + " of " + input.topic()
                    + " cannot be read until a producer commits or aborts its transaction");
        }
        if (topic.hasMore()) {
            report.detail("from " + input.topic());
        }
        while (topic.hasMore()) {
            try (PipeBatch batch = batches.get()) {
                load(batch);
            }
        }
    }

    private void seek() {
        Pattern partitions = Pattern.compile(Pattern.quote(input.topic()) + "/\\d+");
        List<PipeLedger.Entry> all = table.ledger().entries().stream()
                .filter(entry -> partitions.matcher(entry.origin()).matches())
                .toList();
        Map<String, Long> positions = new HashMap<>();
        Set<String> ids = all.stream().map(PipeLedger.Entry::version).collect(toSet());
        all.stream()
                .filter(entry -> Topic.continues(entry.version(), topic.id(), ids))
                .forEach(entry -> {
                    positions.put(entry.origin(), entry.nextPosition());
                    lastRecords.compute(
                            entry.origin(),
                            (origin, older) -> LastRecord.of(entry.stamp()).orElse(null));
                });
        boolean fresh = positions.isEmpty();
        boolean recreated = fresh && all.stream().anyMatch(entry -> entry.pipe().equals(pipe.name()));
        if (recreated
                && !skips(
                        "the topic " + input.topic()
                                + " is not the one that was read before: it was made again, or lies in another cluster",
                        "to read it from its start")) {
            return;
        }
        // Start positions are entered at once, so that records which expire before their first load are missed aloud.
        List<PipeLedger.Entry> starts = new ArrayList<>();
        for (Topic.Partition partition : topic.partitions()) {
            long start = input.start() == KafkaInput.Start.LATEST && !recreated ? partition.end() : partition.first();
            long offset = fresh ? start : positions.getOrDefault(origin(partition), 0L);
            boolean lost = offset < partition.first() || offset > partition.end() || wasRewritten(partition, offset);
            if (lost && !skips(describeLoss(partition, offset), "to go on without them")) {
                continue;
            }
            offset = Math.max(partition.first(), Math.min(offset, partition.end()));
            if (fresh || lost) {
                lastRecords.remove(origin(partition));
                starts.add(entry(partition, offset));
            }
            committed.put(partition, offset);
        }
        committed.forEach(
                (partition, offset) -> topic.start(partition, offset, pipe.onError() == PipeDefinition.OnError.FAIL));
        table.note(starts);
    }

    private boolean wasRewritten(Topic.Partition partition, long position) {
        LastRecord last = lastRecords.get(origin(partition));
        return last != null && topic.wasRewritten(partition, last, position);
    }

    private String describeLoss(Topic.Partition partition, long offset) {
        if (offset >= partition.first() && offset <= partition.end()) {
            return origin(partition) + " now has other records before offset " + offset
                    + " than were loaded, so the broker has lost the end of its log, and new records have taken those offsets";
        }
        return offset < partition.first()
                ? "offsets " + offset + " to " + (partition.first() - 1) + " of " + origin(partition)
                        + " expired before they were loaded"
                : origin(partition) + " was read up to offset " + offset + " but now ends at " + partition.end()
                        + ", so the broker has lost records";
    }

    private boolean skips(String loss, String effect) {
        if (input.onExpired() == KafkaInput.OnExpired.SKIP) {
            report.warn(loss);
            return true;
        }
        report.fail(List.of(new Problem(input.location(), loss, "set on_expired: skip for one run " + effect)));
        return false;
    }

    private void load(PipeBatch batch) {
        batch.stage(intake -> {
            Map<Integer, RecordSink> sinks = new HashMap<>();
            for (Topic.Partition partition : committed.keySet()) {
                PipeBatch.Part part =
                        intake.open(origin(partition), topic.id(), (offset, why) -> refuse(partition, offset, why));
                part.keep();
                sinks.put(partition.number(), part);
            }
            for (long bytes = 0; topic.hasMore() && bytes < PipeBatch.MOST_BYTES; ) {
                table.failIfCancelled();
                bytes += topic.poll(number -> requireNonNull(sinks.get(number)));
            }
        });
        List<PipeLedger.Entry> moved = new ArrayList<>();
        committed.forEach((partition, offset) -> {
            if (topic.position(partition) != offset) {
                topic.lastRecord(partition).ifPresent(last -> lastRecords.put(origin(partition), last));
                moved.add(entry(partition, topic.position(partition)));
            }
        });
        batch.commit(List.of(), moved);
        committed.replaceAll((partition, offset) -> topic.position(partition));
    }

    private void refuse(Topic.Partition partition, long offset, BadRecord why) {
        report.fail(List.of(new Problem(
                Location.of(origin(partition) + " at offset " + offset),
                why.reason(),
                why.fix() + "; or set on_error: quarantine to get past it")));
    }

    private PipeLedger.Entry entry(Topic.Partition partition, long offset) {
        String stamp = Optional.ofNullable(lastRecords.get(origin(partition)))
                .map(LastRecord::stamp)
                .orElse("");
        return new PipeLedger.Entry(pipe.name(), origin(partition), topic.id(), stamp, offset, PipeLedger.Status.KEPT);
    }

    private String origin(Topic.Partition partition) {
        return input.topic() + "/" + partition.number();
    }
}
