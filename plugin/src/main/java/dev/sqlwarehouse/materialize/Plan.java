package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.engine.Step;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * The steps that publish a node, all or none. {@code preview} is a table or nested query with the rows that the relation
 * would then hold, for tests to read first. {@code rows} is empty where only the publish can tell.
 */
public record Plan(
        List<Step> steps, Optional<String> preview, OptionalLong rows, String detail, List<String> warnings) {
    static Plan of(List<Step> steps, String preview, long rows) {
        return new Plan(
                steps, steps.isEmpty() ? Optional.empty() : Optional.of(preview), OptionalLong.of(rows), "", List.of());
    }

    static Plan unseen(Step step) {
        return new Plan(List.of(step), Optional.empty(), OptionalLong.empty(), "", List.of());
    }

    Plan saying(String newDetail) {
        return new Plan(steps, preview, rows, newDetail, warnings);
    }

    Plan warning(List<String> more) {
        return new Plan(
                steps,
                preview,
                rows,
                detail,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }
}
