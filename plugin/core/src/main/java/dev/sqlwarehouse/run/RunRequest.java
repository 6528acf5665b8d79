package dev.sqlwarehouse.run;

import dev.sqlwarehouse.analysis.effects.Effect;
import dev.sqlwarehouse.analysis.effects.Effects;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.run.exports.ExportStore;
import dev.sqlwarehouse.run.templates.Confinement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says what to work on, and how. {@code selected} holds only nodes that can run. With {@code sharesStartSettings}, what {@code
 * on-run-start} sets holds in every session.
 */
public record RunRequest(
        Manifest manifest,
        Set<String> selected,
        String stateSchema,
        Confinement confinement,
        boolean sharesStartSettings,
        RunOptions options,
        Pipes pipes,
        int threads,
        boolean failFast,
        Clock clock,
        Secrets secrets,
        Log log) {

    /** Returns the statements of {@code on-run-start} whose effect ends with their session. */
    public List<String> sessionSetup() {
        List<String> setup = new ArrayList<>();
        Set<String> temporary = new HashSet<>();
        for (Hook hook : sharesStartSettings ? manifest.onRunStart() : List.<Hook>of()) {
            for (Effects.Statement statement : hook.effects().statements()) {
                statement.effects().stream()
                        .filter(effect -> effect.is(Effect.Kind.DEFINES_TEMPORARY))
                        .forEach(effect -> temporary.add(effect.object().name()));
                boolean own = statement.effects().stream()
                        .allMatch(effect -> effect.is(Effect.Kind.SETS, Effect.Kind.TUNES)
                                || (effect.object().schema().isEmpty()
                                        && temporary.contains(effect.object().name())));
                if (own && !statement.effects().isEmpty() && (hook.inSandboxes() || !confinement.isSandbox())) {
                    setup.add(statement.span().in(hook.sql().text()));
                }
            }
        }
        return setup;
    }

    /** Returns what a goal that runs no hooks needs of {@code on-run-start}, so that SQL means to it what it means to a run. */
    public List<String> readingSetup() {
        return Stream.concat(
                        manifest.onRunStart().stream()
                                .flatMap(hook -> hook.effects().statements().stream()
                                        .filter(statement -> statement.has(Effect.Kind.ATTACHES))
                                        .map(statement ->
                                                statement.span().in(hook.sql().text()))),
                        sessionSetup().stream())
                .toList();
    }

    /** Holds what pipes and exports need from outside the warehouse. From {@code largeFile} bytes on, a clean file is loaded directly. */
    public record Pipes(
            PipeLoader.Inputs inputs, Mirrors mirrors, ExportStore exports, boolean allowPurge, long largeFile) {}
}
