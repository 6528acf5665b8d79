package dev.sqlwarehouse.contract;

import dev.sqlwarehouse.testing.TestEngine;

/** The behaviour that every engine must have. A subclass opts out of a test by overriding it to assert the refusal. */
abstract class EngineContract extends ProjectTest
        implements RebuildContract,
                IncrementalContract,
                TypeContract,
                SnapshotContract,
                SeedContract,
                DataTestContract,
                FunctionContract,
                DynamicContract,
                PipeContract,
                DeployContract,
                DocsContract,
                HoleContract,
                ReadingContract,
                RulesContract,
                MicrobatchContract,
                DbtContract,
                SandboxContract,
                PlanContract,
                DiffContract,
                RenameContract,
                RewindContract,
                TimeContract,
                SafetyContract,
                DecidingContract,
                SideBySideContract,
                MirrorContract,
                ClockContract,
                ExportContract,
                FaultContract {

    EngineContract(TestEngine engine) {
        super(engine);
    }
}
