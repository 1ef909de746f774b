// Tally for C++11: a guard for regions, and an event set that owns its handle.
#ifndef PAPI_HPP
#define PAPI_HPP

#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "papi.h"
#include "papi_ext.h"

// A guard that is given no name ends its region at once, so compilers that can are asked to warn of that.
#define TALLY_MUST_BE_NAMED
#if defined(__has_cpp_attribute) && __cplusplus >= 201703L
#if __has_cpp_attribute(nodiscard) >= 201907L
#undef TALLY_MUST_BE_NAMED
#define TALLY_MUST_BE_NAMED [[nodiscard]]
#endif
#endif

namespace tally
{

// Measures from here to the end of the scope. A failure is marked in the report, and is not thrown.
class region
{
  public:
    // A literal lasts, and needs no copy. Any other name may change or be freed before the end.
    template <std::size_t size> TALLY_MUST_BE_NAMED explicit region(const char (&name)[size]) noexcept : name_(name)
    {
        PAPI_hl_region_begin(name_);
    }

    template <std::size_t size> TALLY_MUST_BE_NAMED explicit region(char (&name)[size]) : region(std::string(name))
    {
    }

    TALLY_MUST_BE_NAMED explicit region(std::string name) noexcept : copy_(std::move(name)), name_(copy_.c_str())
    {
        PAPI_hl_region_begin(name_);
    }

    region(const region &) = delete;
    region &operator=(const region &) = delete;

    ~region()
    {
        PAPI_hl_region_end(name_);
    }

  private:
    std::string copy_;
    const char *name_;
};

#if defined(__cpp_exceptions) || defined(__EXCEPTIONS)

// what() is the sentence with the cause and the remedy.
class error : public std::runtime_error
{
  public:
    error(int failure, PAPIX_cause_t why, const char *sentence)
        : std::runtime_error(sentence), code_(failure), cause_(why)
    {
    }

    int code() const noexcept
    {
        return code_;
    }

    PAPIX_cause_t cause() const noexcept
    {
        return cause_;
    }

  private:
    int code_;
    PAPIX_cause_t cause_;
};

namespace detail
{

[[noreturn]] inline void throw_last_failure(int code)
{
    throw error(code, PAPIX_last_cause(), PAPIX_last_error());
}

} // namespace detail

// Gives back what a C call returned, or throws its failure.
inline int check(int result)
{
    if (result < 0)
        detail::throw_last_failure(result);
    return result;
}

// Initialises the library if need be, and never shuts it down. Failures are thrown as tally::error.
class event_set
{
  public:
    event_set()
    {
        if (PAPI_is_initialized() == PAPI_NOT_INITED)
            check(PAPI_library_init(PAPI_VER_CURRENT));
        check(PAPI_create_eventset(&handle_));
    }

    event_set(std::initializer_list<std::string> names) : event_set()
    {
        for (const std::string &name : names)
            add(name);
    }

    event_set(event_set &&other) noexcept
    {
        *this = std::move(other);
    }

    event_set &operator=(event_set &&other) noexcept
    {
        if (this == &other)
            return *this;
        // After a fork or a shutdown has ended this set, the other may have been given its number.
        if (handle_ != other.handle_)
            destroy();
        handle_ = other.handle_;
        is_lent_ = other.is_lent_;
        values_ = std::move(other.values_);
        other.handle_ = PAPI_NULL;
        return *this;
    }

    event_set(const event_set &) = delete;
    event_set &operator=(const event_set &) = delete;

    ~event_set()
    {
        destroy();
    }

    void add(const std::string &name)
    {
        values_.reserve(size() + 1);
        check(PAPI_add_named_event(handle_, name.c_str()));
        values_.resize(size());
    }

    std::size_t size() const
    {
        return static_cast<std::size_t>(check(PAPI_num_events(handle_)));
    }

    void start()
    {
        check(PAPI_start(handle_));
    }

    void reset()
    {
        check(PAPI_reset(handle_));
    }

    // The values are the set's own, in the order of its events. The next read or stop overwrites them.
    const std::vector<long long> &read()
    {
        check(PAPI_read(handle_, room()));
        return values_;
    }

    const std::vector<long long> &stop()
    {
        check(PAPI_stop(handle_, room()));
        return values_;
    }

    // For each event: 1 if its count is exact, 0 if it was not counted, and between them for an estimate.
    std::vector<double> coverage() const
    {
        std::vector<double> shares(size());

        check(PAPIX_read_coverage(handle_, shares.data()));
        return shares;
    }

    // For the C calls. The set stays this object's.
    int handle() noexcept
    {
        is_lent_ = true;
        return handle_;
    }

  private:
    long long *room()
    {
        if (is_lent_) // a C call may have added events
            values_.resize(size());
        return values_.data();
    }

    void destroy() noexcept
    {
        int state = 0;

        if (handle_ == PAPI_NULL || PAPI_is_initialized() == PAPI_NOT_INITED || PAPI_state(handle_, &state) != PAPI_OK)
            return;
        if (state & PAPI_RUNNING)
            PAPI_stop(handle_, nullptr);
        PAPI_cleanup_eventset(handle_);
        PAPI_destroy_eventset(&handle_);
    }

    int handle_ = PAPI_NULL;
    bool is_lent_ = false;
    std::vector<long long> values_;
};

#endif

} // namespace tally

#undef TALLY_MUST_BE_NAMED

#endif
