//! The value of a number, however it is spelled. No digit is lost, and no exponent is ever written out at length.

use std::cmp::Ordering;

use serde_json::{Number, Value};

/// `1e100` is written out, and `1e999999999` is not.
const MOST_PADDING_ZEROS: usize = 100;
/// Ten times a remainder has to fit in 128 bits.
const MOST_STEP_DIGITS: usize = 37;

/// `digits` × 10^`exponent`, with no zero at either end of `digits`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    negative: bool,
    digits: String,
    exponent: i128,
}

impl Decimal {
    /// `None` for an exponent that does not fit in 64 bits.
    pub(crate) fn of(number: &Number) -> Option<Self> {
        let text = number.as_str();
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let exponent: i64 = exponent.parse().ok()?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole.trim_start_matches('-'), fraction].concat();
        let digits = all.trim_matches('0').to_owned();
        if digits.is_empty() {
            return Some(Self { negative: false, digits, exponent: 0 });
        }
        let trailing_zeros = all.len() - all.trim_end_matches('0').len();
        let exponent = i128::from(exponent) + trailing_zeros as i128 - fraction.len() as i128;
        Some(Self { negative: text.starts_with('-'), digits, exponent })
    }

    pub(crate) fn within(value: &Value) -> Option<Self> {
        Self::of(value.as_number()?)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.exponent >= 0
    }

    /// Whether it is above 0, and short enough to divide by.
    pub(crate) fn is_step(&self) -> bool {
        self.sign() > 0 && self.digits.len() <= MOST_STEP_DIGITS
    }

    /// `step` is one that [`Self::is_step`].
    pub(crate) fn is_multiple_of(&self, step: &Self) -> bool {
        // The digits end in no zero, so they are no multiple of ten.
        let (Ok(divisor), Ok(shift)) = (step.digits.parse::<u128>(), u128::try_from(self.exponent - step.exponent))
        else {
            return self.digits.is_empty();
        };
        // Zeros bring only twos and fives, and a divisor has fewer of those than it has bits.
        let zeros = std::iter::repeat_n(b'0', shift.min(u128::BITS.into()) as usize);
        self.digits.bytes().chain(zeros).fold(0, |rest, digit| (rest * 10 + u128::from(digit - b'0')) % divisor) == 0
    }

    /// Equal exactly for equal values.
    pub(crate) fn key(&self) -> String {
        format!("{}0{}e{}", self.minus(), self.digits, self.exponent)
    }

    /// With no exponent and no spare zero, unless that is too long to read.
    pub(crate) fn written_out(&self) -> Option<String> {
        let zeros = |count: i128| match usize::try_from(count) {
            Ok(count @ ..=MOST_PADDING_ZEROS) => Some("0".repeat(count)),
            _ => None,
        };
        let unsigned = if self.digits.is_empty() {
            "0".to_owned()
        } else if self.is_whole() {
            format!("{}{}", self.digits, zeros(self.exponent)?)
        } else if let Ok(point @ 1..) = usize::try_from(self.magnitude()) {
            format!("{}.{}", &self.digits[..point], &self.digits[point..])
        } else {
            format!("0.{}{}", zeros(-self.magnitude())?, self.digits)
        };
        Some(format!("{}{unsigned}", self.minus()))
    }

    /// How many digits stand before the point.
    fn magnitude(&self) -> i128 {
        self.digits.len() as i128 + self.exponent
    }

    fn minus(&self) -> &'static str {
        if self.negative { "-" } else { "" }
    }

    fn sign(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.digits.is_empty()) }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = (self.magnitude(), &self.digits).cmp(&(other.magnitude(), &other.digits));
        self.sign().cmp(&other.sign()).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
