package dev.sqlwarehouse.run.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.testing.MemoryProject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final String A = "model.shop.a";
    private static final String B = "model.shop.b";
    private static final String CHILD = "model.shop.child";

    private Manifest manifest;

    private Schedule schedule(String columnsOfA, String columnsOfB, String... unselected) {
        manifest = new MemoryProject()
                .with("models/a.sql", "select 1 as id")
                .with("models/b.sql", "select 1 as id")
                .with("models/child.sql", "select * from ${ref('a')}")
                .with(
                        "models/m.yml",
                        "models: [{name: a, columns: [{name: id, data_tests: [%s]}]}, {name: b, columns: [{name: id, data_tests: [%s]}]}]"
                                .formatted(columnsOfA, columnsOfB))
                .compile()
                .manifest();
        Set<String> selected = new HashSet<>(manifest.nodes().keySet());
        selected.removeAll(List.of(unselected));
        return Schedule.of(manifest, selected);
    }

    private static String relationshipTo(String model) {
        return "{relationships: {to: \"ref('" + model + "')\", field: id}}";
    }

    @Test
    void aNodesOwnTestRunsWithItAndGatesItsReaders() {
        Schedule schedule = schedule("unique", "");

        assertThat(schedule.ownTests().get(A)).extracting(Check::name).containsExactly("unique_a_id");
        assertThat(schedule.needs().parentsOf(CHILD)).containsExactlyInAnyOrder(A, "test.shop.unique_a_id");
    }

    @Test
    void aTestThatOnlyWarnsOrIsNotSelectedGatesNothing() {
        Schedule schedule = schedule("{unique: {severity: warn}}, not_null", "", "test.shop.not_null_a_id");

        assertThat(schedule.ownTests()).isEmpty();
        assertThat(schedule.needs().parentsOf(CHILD)).containsExactly(A);
    }

    @Test
    void theOtherSideOfARelationshipIsBuiltFirstButIsNotNeeded() {
        Schedule schedule = schedule(relationshipTo("b"), "");

        assertThat(schedule.order().parentsOf(A)).containsExactly(B);
        assertThat(schedule.needs().parentsOf(A)).isEmpty();
    }

    @Test
    void relationshipsBothWaysOrToAReaderMakeNoCycle() {
        Schedule schedule = schedule(relationshipTo("b") + ", " + relationshipTo("child"), relationshipTo("a"));

        assertThat(schedule.order().order())
                .containsExactlyInAnyOrderElementsOf(manifest.nodes().keySet());
        assertThat(schedule.order().cycles()).isEmpty();
        assertThat(schedule.ownTests().values().stream().mapToInt(List::size).sum())
                .isLessThan(2);
    }
}
