/* libdw takes all samples for those of one thread, whose code lies in the made-up space of objects.h. So every register
 * and word of the stack that points at code is moved there on its way to libdw. */
#include "utils/papi_record/unwind.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_record/objects.h"
#include "utils/papi_record/registers.h"

enum { THE_THREAD = 1, POPPED_BYTES = 128 };

static struct {
    struct process *process;
    const uint64_t *registers;
    const char *stack;
    size_t stack_size;
    bool has_run_out;
} current;

static uint64_t moved(uint64_t word)
{
    uint64_t location = process_locate(current.process, word & ADDRESS_BITS);

    return object_at(location) ? location : word;
}

static pid_t next_thread(Dwfl *space, void *unused, void **thread)
{
    (void)space;
    (void)unused;
    if (*thread)
        return 0;
    *thread = &current;
    return THE_THREAD;
}

static bool read_word(Dwfl *space, Dwarf_Addr address, Dwarf_Word *word, void *unused)
{
    uint64_t offset = address - current.registers[SP_AT];

    (void)space;
    (void)unused;
    /* In an epilogue the tables still give the slots of registers that have been popped, which the copy lacks. Only the
     * frame pointer among them matters, and it has its value back. */
    if (-offset - 1 < POPPED_BYTES) {
        *word = current.registers[FP_AT];
        return true;
    }
    if (current.stack_size < sizeof *word || offset > current.stack_size - sizeof *word) {
        current.has_run_out = true;
        return false;
    }
    memcpy(word, current.stack + offset, sizeof *word);
    *word = moved(*word);
    return true;
}

static bool give_registers(Dwfl_Thread *thread, void *unused)
{
    static const unsigned char places[] = {DWARF_REGISTERS};
    Dwarf_Word values[sizeof places];

    (void)unused;
    for (size_t i = 0; i < sizeof places; i++)
        values[i] = moved(current.registers[places[i]]);
#ifdef LINK_AT
    dwfl_thread_state_registers(thread, DWARF_LINK_REGISTER, 1, &(Dwarf_Word){moved(current.registers[LINK_AT])});
#endif
    dwfl_thread_state_register_pc(thread, moved(current.registers[PC_AT]));
    return dwfl_thread_state_registers(thread, FIRST_DWARF_REGISTER, sizeof places, values);
}

/* Our own file tells libdw the architecture. */
void unwind_prepare(void)
{
    static const Dwfl_Thread_Callbacks callbacks = {
        .next_thread = next_thread, .memory_read = read_word, .set_initial_registers = give_registers};
    static Elf *self;
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        die("-g needs to read /proc/self/exe: %s", strerror(errno));
    self = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (!dwfl_attach_state(objects_space(), self, THE_THREAD, &callbacks, NULL))
        die("libdw cannot unwind stacks here: %s", dwfl_errmsg(-1));
}

static int take_frame(Dwfl_Frame *frame, void *argument)
{
    struct frames *frames = argument;
    Dwarf_Addr pc;
    bool was_interrupted;

    if (frames->count == MAX_FRAMES || !dwfl_frame_pc(frame, &pc, &was_interrupted) ||
        !(object_at(pc) || process_has_code_at(current.process, pc)))
        return DWARF_CB_ABORT;
    frames->locations[frames->count++] = was_interrupted ? pc : pc - 1;
    /* The loader's start has no unwind table to say that nothing called it. */
    frames->is_whole = location_is_start(pc) && (!was_interrupted || pc == object_at(pc)->entry);
    return frames->is_whole ? DWARF_CB_ABORT : DWARF_CB_OK;
}

void unwind(struct process *process, const struct record *sample, struct frames *frames)
{
    current.process = process;
    current.registers = sample->data;
    current.stack = (const char *)(sample->data + REGISTER_COUNT);
    current.stack_size = sample->size - REGISTER_COUNT * sizeof *sample->data;
    current.has_run_out = false;
    frames->count = 0;
    frames->is_whole = false;
    if (dwfl_getthread_frames(objects_space(), THE_THREAD, take_frame, frames) == 0)
        frames->is_whole = !current.has_run_out;
}
