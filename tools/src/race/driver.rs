//! Times regalloc2's Ion on the functions that the benchmark exports, and counts its edits. `protocol.md` has the formats.
use regalloc2::{checker::Checker, *};
use std::collections::HashSet;

const CLASSES: usize = 2;
const REGISTERS_A_CLASS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Branch,
    Return,
}

#[derive(Default)]
struct Exported {
    name: String,
    /// The instructions of the Problem, without the jumps of split edges.
    given: usize,
    values: usize,
    ranges: Vec<InstRange>,
    frequencies: Vec<f64>,
    successors: Vec<Vec<Block>>,
    predecessors: Vec<Vec<Block>>,
    parameters: Vec<Vec<VReg>>,
    arguments: Vec<Vec<Vec<VReg>>>,
    operands: Vec<Operand>,
    operand_starts: Vec<u32>,
    clobbers: Vec<PRegSet>,
    kinds: Vec<Kind>,
}

impl Function for Exported {
    fn num_insts(&self) -> usize {
        self.kinds.len()
    }
    fn num_blocks(&self) -> usize {
        self.ranges.len()
    }
    fn entry_block(&self) -> Block {
        Block::new(0)
    }
    fn block_insns(&self, block: Block) -> InstRange {
        self.ranges[block.index()]
    }
    fn block_succs(&self, block: Block) -> &[Block] {
        &self.successors[block.index()]
    }
    fn block_preds(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }
    fn block_params(&self, block: Block) -> &[VReg] {
        &self.parameters[block.index()]
    }
    fn is_ret(&self, at: Inst) -> bool {
        self.kinds[at.index()] == Kind::Return
    }
    fn is_branch(&self, at: Inst) -> bool {
        self.kinds[at.index()] == Kind::Branch
    }
    fn branch_blockparams(&self, block: Block, _: Inst, successor: usize) -> &[VReg] {
        &self.arguments[block.index()][successor]
    }
    fn inst_operands(&self, at: Inst) -> &[Operand] {
        &self.operands[self.operand_starts[at.index()] as usize..self.operand_starts[at.index() + 1] as usize]
    }
    fn inst_clobbers(&self, at: Inst) -> PRegSet {
        self.clobbers[at.index()]
    }
    fn num_vregs(&self) -> usize {
        self.values
    }
    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Int {
            1
        } else {
            2
        }
    }
}

fn class_of(number: usize) -> RegClass {
    [RegClass::Int, RegClass::Float][number]
}

fn register_of(number: usize) -> PReg {
    PReg::new(number % REGISTERS_A_CLASS, class_of(number / REGISTERS_A_CLASS))
}

struct Reader<'a>(std::str::SplitAsciiWhitespace<'a>);

impl Reader<'_> {
    fn word(&mut self) -> &str {
        self.0.next().expect("the export stops short")
    }

    fn integer(&mut self) -> usize {
        self.word().parse().expect("expected an integer")
    }

    fn value(&mut self) -> VReg {
        let number = self.integer();
        VReg::new(number / CLASSES, class_of(number % CLASSES))
    }

    fn values(&mut self) -> Vec<VReg> {
        (0..self.integer()).map(|_| self.value()).collect()
    }

    fn registers(&mut self) -> PRegSet {
        let mut set = PRegSet::empty();
        for _ in 0..self.integer() {
            set.add(register_of(self.integer()))
        }
        set
    }

    fn operand(&mut self) -> Operand {
        use {OperandConstraint::*, OperandKind::*, OperandPos::*};
        let (value, role, constraint, detail) = (self.value(), self.integer(), self.integer(), self.integer());
        let (kind, position) = [(Use, Early), (Use, Late), (Def, Late), (Def, Early)][role];
        let constraint = match constraint {
            0 | 1 => Reg,
            2 => Any,
            3 => Stack,
            4 => FixedReg(register_of(detail)),
            5 => Reuse(detail),
            other => panic!("{other} is no constraint"),
        };
        Operand::new(value, constraint, kind, position)
    }

    fn machine(&mut self) -> MachineEnv {
        MachineEnv {
            preferred_regs_by_class: [self.registers(), self.registers(), PRegSet::empty()],
            non_preferred_regs_by_class: [self.registers(), self.registers(), PRegSet::empty()],
            scratch_by_class: [None; 3],
            fixed_stack_slots: vec![],
        }
    }

    fn function(&mut self) -> Exported {
        let (name, given, values, blocks) = (self.word().into(), self.integer(), self.integer(), self.integer());
        let (operand_starts, predecessors) = (vec![0], vec![vec![]; blocks]);
        let mut function = Exported { name, given, values, operand_starts, predecessors, ..Default::default() };
        for block in 0..blocks {
            self.block(&mut function, Block::new(block))
        }
        function
    }

    fn block(&mut self, function: &mut Exported, block: Block) {
        function.frequencies.push(self.word().parse().expect("expected a frequency"));
        function.parameters.push(self.values());
        let first = function.kinds.len();
        for _ in 0..self.integer() {
            for _ in 0..self.integer() {
                function.operands.push(self.operand())
            }
            function.operand_starts.push(function.operands.len() as u32);
            function.clobbers.push(self.registers());
            function.kinds.push(Kind::Plain);
        }
        let end = function.kinds.len();
        function.ranges.push(InstRange::new(Inst::new(first), Inst::new(end)));
        let (successors, arguments): (Vec<_>, Vec<_>) =
            (0..self.integer()).map(|_| (Block::new(self.integer()), self.values())).unzip();
        function.kinds[end - 1] = if successors.is_empty() { Kind::Return } else { Kind::Branch };
        for successor in &successors {
            function.predecessors[successor.index()].push(block)
        }
        function.successors.push(successors);
        function.arguments.push(arguments);
    }
}

fn passes_checker(function: &Exported, machine: &MachineEnv, output: &Output) -> bool {
    let mut checker = Checker::new(function, machine);
    checker.prepare(output);
    checker.run().is_ok()
}

const MOVES: usize = 0;
const SPILLS: usize = 1;
const RELOADS: usize = 2;
const MEMORY_OPERANDS: usize = 3;

/// The four counts, the same weighted, and the callee-saved registers used. Slot to slot is a reload and a spill.
fn row_of(function: &Exported, machine: &MachineEnv, output: &Output) -> String {
    let (mut plain, mut weighted) = ([0.0; 4], [0.0; 4]);
    for (block, frequency) in function.frequencies.iter().enumerate() {
        let mut add = |kind: usize| {
            plain[kind] += 1.0;
            weighted[kind] += frequency
        };
        for item in output.block_insts_and_edits(function, Block::new(block)) {
            match item {
                InstOrEdit::Inst(at) => {
                    output.inst_allocs(at).iter().filter(|place| place.is_stack()).for_each(|_| add(MEMORY_OPERANDS))
                }
                InstOrEdit::Edit(Edit::Move { from, to }) => {
                    if to.is_stack() {
                        add(SPILLS)
                    }
                    if from.is_stack() {
                        add(RELOADS)
                    }
                    if to.is_reg() && from.is_reg() {
                        add(MOVES)
                    }
                }
            }
        }
    }
    let places = output.allocs.iter().chain(output.edits.iter().map(|(_, Edit::Move { to, .. })| to));
    let used: HashSet<PReg> = places.filter_map(|place| place.as_reg()).collect();
    let is_saved = |register: &&PReg| machine.non_preferred_regs_by_class.iter().any(|set| set.contains(**register));
    let counts: Vec<String> = plain.iter().chain(&weighted).map(f64::to_string).collect();
    format!("{} {} {}\n", function.name, counts.join(" "), used.iter().filter(is_saved).count())
}

/// The least CPU time, in milliseconds, of so many rounds.
fn best_of(rounds: usize, mut work: impl FnMut()) -> f64 {
    extern "C" {
        fn clock() -> i64;
    }
    let now = || unsafe { clock() as f64 / 1e3 };
    let round = |_| {
        let start = now();
        work();
        now() - start
    };
    (0..rounds).map(round).fold(f64::MAX, f64::min)
}

fn main() {
    let usage = "usage: race FILE ROUNDS";
    let path = std::env::args().nth(1).expect(usage);
    let rounds: usize = std::env::args().nth(2).and_then(|word| word.parse().ok()).expect(usage);
    let text = std::fs::read_to_string(&path).expect("the export can't be read");
    let mut reader = Reader(text.split_ascii_whitespace());
    let machine = reader.machine();
    let all: Vec<Exported> = (0..reader.integer()).map(|_| reader.function()).collect();
    let options = |validate_ssa| RegallocOptions { verbose_log: false, validate_ssa, algorithm: Algorithm::Ion };

    let (mut raced, mut rejected, mut rows) = (vec![], 0, String::new());
    for function in &all {
        match std::panic::catch_unwind(|| run(function, &machine, &options(true))) {
            Ok(Ok(output)) => {
                rejected += usize::from(!passes_checker(function, &machine, &output));
                rows += &row_of(function, &machine, &output);
                raced.push(function);
            }
            failure => println!("skipped function {}: {:?}", function.name, failure.ok().map(|result| result.err())),
        }
    }
    std::fs::write(format!("{path}.Ion.rows"), rows).expect("the rows can't be written");

    // One context serves each function, as in a compiler that reuses its memory.
    let mut context = Ctx::default();
    let [unchecked, checked] = [false, true].map(|is_checked| {
        best_of(rounds, || {
            for function in &raced {
                let output = run_with_ctx(*function, &machine, &options(false), &mut context).unwrap();
                std::hint::black_box((output, is_checked && passes_checker(function, &machine, output)));
            }
        })
    });
    let given: usize = raced.iter().map(|function| function.given).sum();
    let figures = |time: f64| format!("{time:.3} ms ({:.0}k/s)", given as f64 / time);
    let (done, total, unchecked, checked) = (raced.len(), all.len(), figures(unchecked), figures(checked));
    println!(
        "Ion: {done}/{total} functions, {given} instr, {unchecked}; with checker {checked}; checker rejects {rejected}"
    );
}
