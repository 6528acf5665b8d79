package dev.sqlwarehouse.manifest;

import java.util.Locale;
import java.util.Optional;

/** Represents a use of the warehouse outside the project, such as a dashboard. Nothing is built for it. */
public record Exposure(
        NodeInfo info,
        Type type,
        Optional<String> label,
        Optional<Maturity> maturity,
        Optional<String> url,
        Optional<String> ownerName,
        Optional<String> ownerEmail)
        implements Node {
    /** Says what kind of use it is. */
    public enum Type {
        DASHBOARD,
        NOTEBOOK,
        ANALYSIS,
        ML,
        APPLICATION;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Says how far it is relied on. */
    public enum Maturity {
        LOW,
        MEDIUM,
        HIGH;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public NodeKind kind() {
        return NodeKind.EXPOSURE;
    }
}
