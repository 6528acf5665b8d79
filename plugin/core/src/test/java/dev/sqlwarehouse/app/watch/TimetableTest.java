package dev.sqlwarehouse.app.watch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.testing.MemoryProject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimetableTest {
    private static final Instant START = Instant.parse("2024-03-01T05:59:50Z");

    private final Manifest manifest = new MemoryProject()
            .with("models/quick.sql", "<@config materialized='table' refresh_interval='2s'/> select 1 as n")
            .with("models/peer.sql", "<@config materialized='table' refresh_interval='2s'/> select 1 as n")
            .with("models/below.sql", "<@config materialized='dynamic'/> select n from ${ref('quick')}")
            .with("models/nightly.sql", "<@config materialized='table' refresh_interval='0 6 * * *'/> select 1 as n")
            .compile()
            .manifest();
    private final Timetable timetable = new Timetable();
    private final List<Timetable.Batch> started = new ArrayList<>();

    private List<String> takeAt(int second) {
        List<Timetable.Batch> batches = timetable.take(
                manifest, List.copyOf(manifest.nodes().values()), START.plusSeconds(second), TimeZones.UTC);
        started.addAll(batches);
        return batches.stream()
                .map(batch -> batch.nodes().stream().map(Node::name).sorted().collect(joining(" ")))
                .toList();
    }

    private void finish(String name, boolean succeeded) {
        started.forEach(batch -> timetable.finished(batch, "model.shop." + name, succeeded));
    }

    @Test
    void aDueNodeStartsWhileOthersRunAndNoneStartsTwice() {
        assertThat(takeAt(0)).containsExactlyInAnyOrder("below peer quick", "nightly");
        assertThat(timetable.nextStart(START)).isEmpty();

        finish("quick", true);
        assertThat(timetable.nextStart(START)).contains(START.plusSeconds(5));
        assertThat(takeAt(5)).containsExactly("quick");

        finish("below", true);
        assertThat(takeAt(6)).as("it has missed a run of the node above").containsExactly("below");
    }

    @Test
    void aCronNodeRunsAtTheStartOnlyIfItHasMissedATime() {
        Node nightly = manifest.node("model.shop.nightly");
        timetable.resume(nightly, Instant.parse("2024-02-29T06:00:01Z"), TimeZones.UTC);
        assertThat(takeAt(0)).doesNotContain("nightly");
        assertThat(takeAt(10)).containsExactly("nightly");
        timetable.ended(started.get(1));

        timetable.resume(nightly, Instant.parse("2024-02-28T06:00:01Z"), TimeZones.UTC);
        assertThat(takeAt(11)).containsExactly("nightly");
    }

    @Test
    void whatFailedIsTriedAgainWithinAMinute() {
        assertThat(takeAt(20)).contains("nightly");
        finish("nightly", false);

        assertThat(takeAt(79)).isEmpty();
        assertThat(takeAt(80)).containsExactly("nightly");
    }
}
