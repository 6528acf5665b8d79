package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.Notes;
import dev.sqlwarehouse.dbt.project.Profile;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Pattern;

/** Warns where dbt's sessions would have another time zone than the plugin's UTC, since an instant's date depends on it. */
record SessionZone(Notes notes, Optional<Profile> profile) {
    private static final Pattern SETS_ZONE = Pattern.compile("(?i)set +(\\w+ +)?time ?zone");
    private static final String UTC = "(?i)(etc/)?(utc|gmt|uct|universal|zulu|z)";
    private static final String WARNING =
            "sessions run in UTC, and dbt's would run in %s, so dates and times that are taken from instants may differ; in dbt_project.yml, give models +pre_hook: set time zone '%1$s', or 'UTC' to accept this";

    /** Only a server can tell its zone, so for one this gives a document with a hook that asks. */
    Optional<Mapping> check(DbtPackage root, Dialect dialect) {
        if (SETS_ZONE.matcher(root.settings().canonical()).find()) {
            return Optional.empty();
        }
        Location location = Location.of(DbtPackage.DESCRIPTOR);
        if (dialect.engine().equals("postgres")) {
            return Optional.of(DbtYaml.with(
                    Mapping.empty(location.atLine(1)),
                    "on-run-start",
                    "{%% call(zone) warehouse_note_time_zone() %%}{%% if not modules.re.fullmatch('%s', zone) %%}{{ exceptions.warn(\"%s\" %% (zone, zone)) }}{%% endif %%}{%% endcall %%}"
                            .formatted(UTC, WARNING.formatted("%s"))));
        }
        String zone =
                profile.flatMap(Profile::timeZone).orElse(ZoneId.systemDefault().getId());
        if (!zone.matches(UTC)) {
            notes.warn(location, WARNING.formatted(zone), "");
        }
        return Optional.empty();
    }
}
