package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.Step;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Holds the steps that publish a node, all or none. {@code preview} is a table or nested query with the rows that the relation
 * would then hold, for tests to read first. {@code rows} is empty where only the publish can tell. Later runs will find rows by
 * {@code lookUpColumns}.
 */
public record Plan(
        List<Step> steps,
        Optional<String> preview,
        OptionalLong rows,
        String detail,
        List<String> warnings,
        List<String> lookUpColumns) {

    public Plan(List<Step> steps, Optional<String> preview, OptionalLong rows, String detail, List<String> warnings) {
        this(steps, preview, rows, detail, warnings, List.of());
    }

    /** The {@code rows} may be {@link Staged#UNCOUNTED}. */
    public static Plan of(List<Step> steps, String preview, long rows) {
        return new Plan(
                steps,
                steps.isEmpty() ? Optional.empty() : Optional.of(preview),
                rows == Staged.UNCOUNTED ? OptionalLong.empty() : OptionalLong.of(rows),
                "",
                List.of());
    }

    /** Returns a plan with nothing for tests to read. */
    public static Plan withoutPreview(List<Step> steps) {
        return new Plan(steps, Optional.empty(), OptionalLong.empty(), "", List.of());
    }

    public Plan withSteps(List<Step> newSteps) {
        return new Plan(newSteps, preview, rows, detail, warnings, lookUpColumns);
    }

    /** Returns this plan with writes that join in linear time whatever the statistics say. */
    public Plan hashingJoins() {
        return withSteps(steps.stream()
                .map(step -> step instanceof Step.Write write ? new Step.Write(write.sql(), Step.Joins.HASHED) : step)
                .toList());
    }

    public Plan counting(long written) {
        return new Plan(steps, preview, OptionalLong.of(written), detail, warnings, lookUpColumns);
    }

    public Plan precededBy(List<Step> earlier) {
        return withSteps(earlier).followedBy(steps);
    }

    public Plan followedBy(List<Step> more) {
        return withSteps(Stream.concat(steps.stream(), more.stream()).toList());
    }

    public Plan withDetail(String newDetail) {
        return new Plan(steps, preview, rows, newDetail, warnings, lookUpColumns);
    }

    public Plan warning(List<String> more) {
        return new Plan(
                steps,
                preview,
                rows,
                detail,
                Stream.concat(warnings.stream(), more.stream()).toList(),
                lookUpColumns);
    }

    public Plan lookingUpBy(List<String> columns) {
        return new Plan(steps, preview, rows, detail, warnings, columns);
    }
}
