package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;

/** Says that a sandbox builds a node from the logic with this {@code signature}, in the runs after {@code sinceRun}. */
public record SandboxBuild(String signature, long sinceRun) {
    public static final Codec<SandboxBuild> CODEC = new Codec<>(
            fields -> new SandboxBuild(fields.text("definition"), fields.number("since run")),
            build -> new Fields().put("definition", build.signature).put("since run", build.sinceRun));
}
